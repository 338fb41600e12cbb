//! Associated objects, and the two weak-reference functions that Apple declares here.

use std::ffi::c_void;

use crate::capi::convert::*;
use crate::capi::*;
use crate::memory::{self, association};

/// One of the `OBJC_ASSOCIATION_` constants.
pub type objc_AssociationPolicy = usize;

/// The value is not retained.
pub const OBJC_ASSOCIATION_ASSIGN: usize = 0;
/// The value is retained.
pub const OBJC_ASSOCIATION_RETAIN_NONATOMIC: usize = 1;
/// The value is sent `copy`.
pub const OBJC_ASSOCIATION_COPY_NONATOMIC: usize = 3;
/// The value is retained, and a getter retains and autoreleases it.
pub const OBJC_ASSOCIATION_RETAIN: usize = 769;
/// The value is sent `copy`, and a getter retains and autoreleases it.
pub const OBJC_ASSOCIATION_COPY: usize = 771;

/// Attaches a value to an object or a class until it dies. A nil value removes the key.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setAssociatedObject(
    object: id,
    key: *const c_void,
    value: id,
    policy: objc_AssociationPolicy,
) {
    answer(|| association::set(given(object, "object")?, key.addr(), value, policy))
}

/// The value attached under a key, or nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getAssociatedObject(object: id, key: *const c_void) -> id {
    association::get(object?, key.addr())
}

/// Removes every key from an object, whoever set it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_removeAssociatedObjects(object: id) {
    if let Some(object) = object {
        association::remove_all(object);
    }
}

/// Stores a weak reference in a variable that holds nil or is already weak. Returns what it stored,
/// which is nil if the object is being deallocated.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_storeWeak(location: *mut id, obj: id) -> id {
    // SAFETY: the C caller passes NULL or the address of a weak variable.
    unsafe { weak(location) }?.store(obj)
}

/// The object in a weak variable, retained and autoreleased; or nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_loadWeak(location: *mut id) -> id {
    // SAFETY: the C caller passes NULL or the address of a weak variable.
    let object = unsafe { weak(location) }?.load_retained()?;
    // SAFETY: the pool gets the reference that the load added.
    unsafe { memory::autorelease(object) }
}
