//! Type encodings.

use std::ffi::c_uint;

use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::gcc::encoding::{self, Walk};
use crate::sys::OrRecord;

/// The state of a walk over the fields of a struct or union. Only the runtime reads it.
#[repr(C)]
pub struct objc_struct_layout {
    pub state: [usize; 4],
}

impl objc_struct_layout {
    /// # Safety
    /// Unless the result is only written to, `objc_layout_structure` must have filled the layout
    /// in, from an encoding that is still alive.
    unsafe fn walk(&mut self) -> &mut Walk {
        const { assert!(size_of::<Walk>() == size_of::<objc_struct_layout>()) };
        // SAFETY: the two have one size, and the caller reads only a walk that was stored here.
        unsafe { &mut *std::ptr::from_mut(self).cast() }
    }
}

fn measure(types: CText) -> (usize, usize) {
    answer(|| encoding::measure(given(types, "type encoding")?))
}

fn skip_type(types: Text) -> Text {
    encoding::skip_type(types).or_record().unwrap_or_else(|| encoding::skip_all(types))
}

/// The size of the first type in an encoding; zero for a bad one. Here `l` is a whole `long`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_sizeof_type(types: CText) -> WideInt {
    measure(types).0
}

/// The alignment of the first type in an encoding; zero for a bad one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_alignof_type(types: CText) -> WideInt {
    measure(types).1
}

/// The size of the first type in an encoding, which is always a multiple of its alignment; zero for
/// a bad one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_aligned_size(types: CText) -> WideInt {
    measure(types).0
}

/// The size of the first type in an encoding, rounded up to whole words; zero for a bad one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_promoted_size(types: CText) -> WideInt {
    measure(types).0.next_multiple_of(size_of::<usize>())
}

/// The leading qualifiers: 1 const or in, 2 out, 3 inout, 4 bycopy, 8 byref, 16 oneway.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_get_type_qualifiers(types: CText) -> c_uint {
    types.map_or(0, encoding::qualifiers)
}

/// What follows the leading qualifiers.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_skip_type_qualifiers(types: CText) -> CText {
    types.map(encoding::skip_qualifiers)
}

/// What follows the first type. For a bad one that is the end of the string, so that a walk ends.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_skip_typespec(types: CText) -> CText {
    types.map(skip_type)
}

/// What follows a leading frame offset.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_skip_offset(types: CText) -> CText {
    types.map(encoding::skip_offset)
}

/// What follows the first type and its frame offset.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_skip_argspec(types: CText) -> CText {
    types.map(skip_type).map(encoding::skip_offset)
}

/// Begins a walk over the fields of a struct or union. A bad encoding has none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_layout_structure(
    types: CText,
    layout: Option<&mut objc_struct_layout>,
) {
    let walk = given(types, "type encoding").and_then(Walk::begin).or_record();
    // SAFETY: the layout is only written to.
    give(layout.map(|layout| unsafe { layout.walk() }), walk.unwrap_or(Walk::ENDED))
}

/// Steps to the next field of the struct or union, and returns NO if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_layout_structure_next_member(
    layout: Option<&mut objc_struct_layout>,
) -> BOOL {
    // SAFETY: the C caller began the walk with `objc_layout_structure`, and still has the encoding.
    answer(|| unsafe { given(layout, "layout")?.walk() }.advance()).into()
}

/// Gives the field's offset, the greatest alignment so far, and the encoding from the field on.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_layout_structure_get_info(
    layout: Option<&mut objc_struct_layout>,
    offset: Option<&mut c_uint>,
    align: Option<&mut c_uint>,
    types: Option<&mut CText>,
) {
    // SAFETY: the C caller began the walk with `objc_layout_structure`, and still has the encoding.
    let walk = layout.map_or(&Walk::ENDED, |layout| unsafe { layout.walk() });
    give(offset, walk.offset);
    give(align, walk.align);
    give(types, walk.current);
}

/// Gives the size and alignment of the whole struct or union that is being walked.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_layout_finish_structure(
    layout: Option<&mut objc_struct_layout>,
    size: Option<&mut c_uint>,
    align: Option<&mut c_uint>,
) {
    // SAFETY: the C caller began the walk with `objc_layout_structure`, and still has the encoding.
    let whole = answer(|| unsafe { given(layout, "layout")?.walk() }.finish());
    give(size, whole.0 as c_uint);
    give(align, whole.1 as c_uint);
}
