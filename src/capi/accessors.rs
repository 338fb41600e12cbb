//! `accessors.h`: the calls that compilers emit for synthesized property accessors.

use std::ffi::{c_schar, c_void};

use super::convert::given;
use super::*;
use crate::memory::accessor::{self, Storing, Variable};
use crate::sys::OrRecord;

/// Copies a C++ value.
pub type objc_copy_helper =
    Option<unsafe extern "C-unwind" fn(dest: *mut c_void, src: *const c_void)>;

/// # Safety
/// Unless `obj` is nil or tagged, it must have a strong ivar at `offset`.
#[inline]
unsafe fn variable(obj: id, offset: isize) -> Option<Variable> {
    // SAFETY: the object is not tagged, and the caller gave the offset of one of its strong ivars.
    Some(unsafe { Variable::at(obj.filter(|obj| !obj.is_tagged())?, offset) })
}

/// # Safety
/// Unless `obj` is nil or tagged, it must have a strong ivar at `offset`.
#[inline]
unsafe fn set(obj: id, offset: isize, value: id, storing: Storing, is_atomic: bool) {
    // SAFETY: the caller gave the offset of a strong ivar of `obj`.
    if let Some(variable) = unsafe { variable(obj, offset) } {
        variable.set(value, storing, is_atomic);
    }
}

#[inline]
fn are_given(dest: *mut c_void, src: *const c_void) -> bool {
    let both = (!dest.is_null() && !src.is_null()).then_some(());
    given(both, "source or destination").or_record().is_some()
}

/// # Safety
/// Each pointer must be null or valid for `size` bytes.
unsafe fn copy(dest: *mut c_void, src: *const c_void, size: isize, locks: [BOOL; 2]) {
    if size > 0 && are_given(dest, src) {
        let variables =
            [(locks[0] != NO).then_some(dest.cast_const()), (locks[1] != NO).then_some(src)];
        // SAFETY: neither pointer is null, and the caller gave `size` bytes at each.
        unsafe { accessor::copy_struct(dest, src, size as usize, variables) }
    }
}

/// # Safety
/// Each pointer must be null or point at a value of the type that `helper` copies.
unsafe fn copy_cxx(
    dest: *mut c_void,
    src: *const c_void,
    variables: [Option<*const c_void>; 2],
    helper: objc_copy_helper,
) {
    if let Some(helper) = given(helper, "helper").or_record().filter(|_| are_given(dest, src)) {
        // SAFETY: neither pointer is null, and `helper` copies their type.
        accessor::with_cxx_value(variables, || unsafe { helper(dest, src) });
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
    // SAFETY: the C caller's offset is that of a strong ivar of `obj`.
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
    let storing = match copy {
        0 => Storing::Reference,
        2 => Storing::MutableCopy,
        _ => Storing::Copy,
    };
    // SAFETY: the C caller's offset is that of a strong ivar of `obj`.
    unsafe { set(obj, offset, value, storing, atomic != NO) }
}

/// Atomically stores `value`, retained, at an offset in `obj`, and releases the old object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_atomic(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the C caller's offset is that of a strong ivar of `obj`.
    unsafe { set(obj, offset, value, Storing::Reference, true) }
}

/// Atomically stores a copy of `value` at an offset in `obj`, and releases the old object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_atomic_copy(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the C caller's offset is that of a strong ivar of `obj`.
    unsafe { set(obj, offset, value, Storing::Copy, true) }
}

/// Stores `value`, retained, at an offset in `obj`, and releases the old object. It takes no lock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_nonatomic(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the C caller's offset is that of a strong ivar of `obj`.
    unsafe { set(obj, offset, value, Storing::Reference, false) }
}

/// Stores a copy of `value` at an offset in `obj`, and releases the old object. It takes no lock.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty_nonatomic_copy(
    obj: id,
    _cmd: SEL,
    value: id,
    offset: isize,
) {
    // SAFETY: the C caller's offset is that of a strong ivar of `obj`.
    unsafe { set(obj, offset, value, Storing::Copy, false) }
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
    // SAFETY: the C caller's `dest` and `src` are each NULL or have `size` bytes.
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
    // SAFETY: the C caller's `dest` and `src` are each NULL or have `size` bytes.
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
    // SAFETY: the C caller's `dest` and `src` are each NULL or have `size` bytes.
    unsafe { copy(dest, src, size, [atomic, atomic]) }
}

/// Calls `helper` while holding the lock of the instance variable at `src`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getCppObjectAtomic(
    dest: *mut c_void,
    src: *const c_void,
    helper: objc_copy_helper,
) {
    // SAFETY: the C caller's `helper` copies the type of value that `dest` and `src` point at.
    unsafe { copy_cxx(dest, src, [Some(src), None], helper) }
}

/// Calls `helper` while holding the lock of the instance variable at `dest`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setCppObjectAtomic(
    dest: *mut c_void,
    src: *const c_void,
    helper: objc_copy_helper,
) {
    // SAFETY: the C caller's `helper` copies the type of value that `dest` and `src` point at.
    unsafe { copy_cxx(dest, src, [Some(dest), None], helper) }
}

/// Calls `helper` while holding the locks of both `dest` and `src`, since either may be an instance
/// variable.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyCppObjectAtomic(
    dest: *mut c_void,
    src: *const c_void,
    helper: objc_copy_helper,
) {
    // SAFETY: the C caller's `helper` copies the type of value that `dest` and `src` point at.
    unsafe { copy_cxx(dest, src, [Some(dest), Some(src)], helper) }
}
