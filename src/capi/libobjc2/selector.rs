//! Typed selectors.

use std::ffi::c_uint;

use crate::abi::Sel;
use crate::capi::*;
use crate::compat::gcc::selectors;

/// Copies as many as fit, and gives the number that there are.
///
/// # Safety
/// `buffer` must be null or have room for `capacity` items.
unsafe fn copy_typed<T>(
    name: CText,
    buffer: *mut T,
    capacity: c_uint,
    item: fn(Sel) -> T,
) -> c_uint {
    let all = name.and_then(selectors::find).map(selectors::all_typed).unwrap_or_default();
    let room = if buffer.is_null() { 0 } else { capacity as usize };
    for (index, &typed) in all.iter().take(room).enumerate() {
        // SAFETY: the index is below the buffer's capacity.
        unsafe { buffer.add(index).write(item(typed)) };
    }
    all.len() as c_uint
}

/// A selector that carries types, which a send ignores. Both strings are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_registerTypedName_np(name: CText, types: CText) -> SEL {
    // SAFETY: the C caller passes two C strings, or NULL for either.
    unsafe { sel_registerTypedName(name, types) }
}

/// The types that the selector carries, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_getType_np(sel: SEL) -> CText {
    sel?.0.types
}

/// Returns how many signatures the name has in the process, and copies up to `count` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_copyTypes_np(
    name: CText,
    types: *mut CText,
    count: c_uint,
) -> c_uint {
    // SAFETY: the C caller's buffer is NULL or has room for `count` pointers.
    unsafe { copy_typed(name, types, count, |typed| typed.0.types) }
}

/// Returns how many typed selectors the name has in the process, and copies up to `count` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_copyTypedSelectors_np(
    name: CText,
    sels: *mut SEL,
    count: c_uint,
) -> c_uint {
    // SAFETY: the C caller's buffer is NULL or has room for `count` selectors.
    unsafe { copy_typed(name, sels, count, Some) }
}

/// The method's selector, carrying the method's types.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getTypedSelector_np(m: Method) -> SEL {
    let method = m?.behind_view();
    Some(selectors::intern(method.selector(), Some(method.types())))
}
