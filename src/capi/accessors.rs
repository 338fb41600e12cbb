//! `accessors.h`: the calls that compilers emit for synthesized property accessors.

use std::ffi::{c_schar, c_void};

use super::convert::given;
use super::*;
use crate::memory::accessor::{self, Keeping, Variable};
use crate::sys::OrRecord;

/// Copies a C++ value.
pub type objc_copy_helper =
    Option<unsafe extern "C-unwind" fn(dest: *mut c_void, src: *const c_void)>;

#[inline]
unsafe fn variable(obj: id, offset: isize) -> Option<Variable> {
    // SAFETY: the caller's promise.
    Some(unsafe { Variable::at(obj.filter(|obj| !obj.is_tagged())?, offset) })
}

#[inline(always)]
unsafe fn set(obj: id, offset: isize, value: id, keeping: Keeping, is_atomic: bool) {
    // SAFETY: the caller's promise.
    if let Some(variable) = unsafe { variable(obj, offset) } {
        variable.set(value, keeping, is_atomic);
    }
}

#[inline]
fn are_given(dest: *mut c_void, src: *const c_void) -> bool {
    let both = (!dest.is_null() && !src.is_null()).then_some(());
    given(both, "source or destination").or_record().is_some()
}

#[inline]
unsafe fn copy(dest: *mut c_void, src: *const c_void, size: isize, locks: [BOOL; 2]) {
    if size > 0 && are_given(dest, src) {
        let variables =
            [(locks[0] != NO).then_some(dest.cast_const()), (locks[1] != NO).then_some(src)];
        // SAFETY: the caller's promise.
        unsafe { accessor::copy_struct(dest, src, size as usize, variables) }
    }
}

unsafe fn copy_cxx(
    dest: *mut c_void,
    src: *const c_void,
    variable: *const c_void,
    helper: objc_copy_helper,
) {
    if let Some(helper) = given(helper, "helper").or_record().filter(|_| are_given(dest, src)) {
        // SAFETY: the caller's promise.
        accessor::with_cxx_value(variable, || unsafe { helper(dest, src) });
    }
}

/// Reads the object at an offset in `obj`. An atomic read retains and autoreleases it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getProperty(
    obj: id,
    _cmd: SEL,
    offset: isize,
    atomic: BOOL,
) -> id {
    // SAFETY: the caller's promise.
    let variable = unsafe { variable(obj, offset) }?;
    if atomic == NO { variable.get() } else { variable.get_atomically()?.autorelease() }
}

/// Stores an object at an offset in `obj`, and releases the old one. If `copy` is 0 the value is
/// retained; if 2, it is sent `mutableCopyWithZone:`; otherwise `copyWithZone:`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty(
    obj: id,
    _cmd: SEL,
    offset: isize,
    value: id,
    atomic: BOOL,
    copy: c_schar,
) {
    let keeping = match copy {
        0 => Keeping::Reference,
        2 => Keeping::MutableCopy,
        _ => Keeping::Copy,
    };
    // SAFETY: the caller's promise.
    unsafe { set(obj, offset, value, keeping, atomic != NO) }
}

/// `objc_setProperty`, atomic and retaining.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_atomic(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the caller's promise.
    unsafe { set(obj, offset, value, Keeping::Reference, true) }
}

/// `objc_setProperty`, atomic and copying.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_atomic_copy(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the caller's promise.
    unsafe { set(obj, offset, value, Keeping::Copy, true) }
}

/// `objc_setProperty`, retaining.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_nonatomic(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the caller's promise.
    unsafe { set(obj, offset, value, Keeping::Reference, false) }
}

/// `objc_setProperty`, copying.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_nonatomic_copy(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the caller's promise.
    unsafe { set(obj, offset, value, Keeping::Copy, false) }
}

/// Copies a struct out of the instance variable at `src`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getPropertyStruct(
    dest: *mut c_void,
    src: *const c_void,
    size: isize,
    atomic: BOOL,
    _has_strong: BOOL,
) {
    // SAFETY: the caller's promise.
    unsafe { copy(dest, src, size, [NO, atomic]) }
}

/// Copies a struct into the instance variable at `dest`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setPropertyStruct(
    dest: *mut c_void,
    src: *const c_void,
    size: isize,
    atomic: BOOL,
    _has_strong: BOOL,
) {
    // SAFETY: the caller's promise.
    unsafe { copy(dest, src, size, [atomic, NO]) }
}

/// Copies a struct when either side may be an instance variable.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyStruct(
    dest: *mut c_void,
    src: *const c_void,
    size: isize,
    atomic: BOOL,
    _has_strong: BOOL,
) {
    // SAFETY: the caller's promise.
    unsafe { copy(dest, src, size, [atomic, atomic]) }
}

/// Calls `helper` while holding the lock of the instance variable at `src`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getCppObjectAtomic(
    dest: *mut c_void,
    src: *const c_void,
    helper: objc_copy_helper,
) {
    // SAFETY: the caller's promise.
    unsafe { copy_cxx(dest, src, src, helper) }
}

/// Calls `helper` while holding the lock of the instance variable at `dest`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setCppObjectAtomic(
    dest: *mut c_void,
    src: *const c_void,
    helper: objc_copy_helper,
) {
    // SAFETY: the caller's promise.
    unsafe { copy_cxx(dest, src, dest, helper) }
}
