//! A reference count.
//!
//! Retaining and releasing are each one atomic addition. The rare states are wide ranges of the
//! same word, so that additions in flight cannot carry a count out of one.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, fence};

/// Is added to the count while the object's ivars are being constructed.
const UNFINISHED: u32 = 1 << 29;
/// From here up the count has overflowed, or was never meant to fall: the object lives for ever.
const PINNED: u32 = 1 << 30;
/// From here up the object is being deallocated.
const DYING: u32 = 1 << 31;

#[repr(transparent)]
pub struct Count(AtomicU32);

impl Count {
    pub const fn one() -> Count {
        Count(AtomicU32::new(1))
    }

    #[inline]
    pub fn increment(&self) {
        let old = self.0.fetch_add(1, Relaxed);
        if old >= PINNED {
            self.recentre(old);
        }
    }

    /// Gives true for the last reference; the object is then dying.
    #[inline]
    pub fn decrement(&self) -> bool {
        let old = self.0.fetch_sub(1, Release);
        if old == 1 {
            fence(Acquire);
            self.mark_dying();
        } else if old >= PINNED {
            self.recentre(old);
        }
        old == 1
    }

    /// Fails if the object is dying.
    #[inline]
    pub fn try_increment(&self) -> bool {
        let raise = |count| (1..DYING).contains(&count).then(|| count + u32::from(count < PINNED));
        self.0.fetch_update(Relaxed, Relaxed, raise).is_ok()
    }

    /// For an object that no other thread can have yet.
    pub fn begin_construction(&self) {
        self.0.store(UNFINISHED + 1, Relaxed);
    }

    pub fn end_construction(&self) {
        self.0.fetch_sub(UNFINISHED, Release);
    }

    /// For a thread that was not given the object. Fails if that is being constructed, or is dying.
    pub fn try_increment_if_finished(&self) -> bool {
        let raise = |count| match count {
            1..UNFINISHED => Some(count + 1),
            PINNED..DYING => Some(count),
            _ => None,
        };
        self.0.fetch_update(Acquire, Relaxed, raise).is_ok()
    }

    /// Puts the count back in the middle of its range, so that additions cannot carry it out.
    #[cold]
    fn recentre(&self, old: u32) {
        if old >= DYING { self.mark_dying() } else { self.pin() }
    }

    /// For memory that becomes an object for the second time.
    pub fn reset(&self) {
        self.0.store(1, Relaxed);
    }

    pub fn pin(&self) {
        self.0.store(PINNED + PINNED / 2, Relaxed);
    }

    #[inline]
    pub fn mark_dying(&self) {
        self.0.store(DYING + DYING / 2, Relaxed);
    }

    #[inline]
    pub fn is_dying(&self) -> bool {
        !(1..DYING).contains(&self.0.load(Relaxed))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        self.0.load(Acquire) == 1
    }

    /// What `retainCount` answers.
    pub fn get(&self) -> usize {
        match self.0.load(Relaxed) {
            DYING.. => 0,
            PINNED.. => usize::MAX,
            count => count as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_overflows_never_falls_to_zero() {
        let count = Count(AtomicU32::new(PINNED - 1));
        (0..3).for_each(|_| count.increment());
        assert!((0..100).all(|_| !count.decrement()));
        assert_eq!(count.get(), usize::MAX);
        assert!(count.try_increment());
    }

    #[test]
    fn a_dying_object_dies_once() {
        let count = Count::one();
        assert!(count.decrement());
        count.increment();
        assert!(!count.decrement() && !count.decrement());
        assert!(count.is_dying() && !count.try_increment());
    }
}
