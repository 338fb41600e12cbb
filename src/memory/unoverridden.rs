//! What `NSObject`'s counting methods do, for callers that may hold any object. GCC's Base has a count
//! of its own, which stays the object's until its class overrides those methods.

use super::{ExtraCount, death};
use crate::abi::{Id, Object};

fn bases_count(object: Object) -> Option<ExtraCount> {
    // A class says where that count is only once its traits are known.
    object.class().traits();
    ExtraCount::of(object)
}

pub fn retain(object: Object) -> Id {
    match bases_count(object) {
        Some(_) => super::retain(object),
        None => super::root_retain(object),
    }
}

/// Fails if the object is dying.
pub fn try_retain(object: Object) -> bool {
    match bases_count(object) {
        Some(_) => !super::root_is_dying(object) && super::retain(object).is_some(),
        None => super::root_try_retain(object),
    }
}

/// # Safety
/// The caller must own a reference, which ends here.
pub unsafe fn release(object: Object) {
    // SAFETY: the caller gives up a reference.
    unsafe {
        match bases_count(object) {
            Some(_) => super::release(object),
            None => super::root_release(object),
        }
    }
}

/// Gives true for the last reference. The object is then dying, and is the caller's to deallocate.
///
/// # Safety
/// The caller must own a reference, which ends here.
pub unsafe fn release_without_dealloc(object: Object) -> bool {
    // SAFETY: the caller gives up a reference. Base's count leaves out the last one.
    !bases_count(object).is_some_and(ExtraCount::release_if_shared)
        && unsafe { death::release_without_dealloc(object) }
}

pub fn retain_count(object: Object) -> usize {
    match bases_count(object) {
        Some(extra) => extra.get() + 1,
        None => super::retain_count(object),
    }
}
