//! The count that GCC's Base keeps in front of each of its objects: the references beyond the first.
//! The runtime changes it in place of sending a message, but never for the last reference.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::abi::{ClassFlags, Object};

/// From here up Base may want to report a leak, so it is left to count for itself.
const HUGE: i32 = 1 << 23;

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct ExtraCount(&'static AtomicI32);

impl ExtraCount {
    /// # Safety
    /// The count must be that many 32-bit words before the object, which must outlive the result's uses.
    #[inline]
    pub unsafe fn before(object: Object, distance: usize) -> ExtraCount {
        // SAFETY: Base changes this word atomically.
        ExtraCount(unsafe { &*object.as_ptr::<AtomicI32>().sub(distance) })
    }

    /// The count, if changing it is all that the object's `retain` and `release` would do.
    #[inline]
    pub fn of(object: Object) -> Option<ExtraCount> {
        let flags = object.class().flags() & ClassFlags::COUNT_DISTANCE;
        let distance = flags.bits() >> ClassFlags::COUNT_DISTANCE.bits().trailing_zeros();
        // SAFETY: the class's own methods would change this word.
        (distance != 0).then(|| unsafe { ExtraCount::before(object, distance as usize) })
    }

    pub fn get(self) -> usize {
        self.0.load(Relaxed).max(0) as usize
    }

    /// Adds a reference, unless there are very many.
    #[inline]
    pub fn try_retain(self) -> bool {
        let is_ordinary = self.0.fetch_add(1, Relaxed) < HUGE;
        if !is_ordinary {
            self.0.fetch_sub(1, Relaxed);
        }
        is_ordinary
    }

    /// Ends a reference, unless it is the last.
    #[inline]
    pub fn release_if_shared(self) -> bool {
        self.0.fetch_update(Release, Acquire, |extra| (extra > 0).then(|| extra - 1)).is_ok()
    }
}
