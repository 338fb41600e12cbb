//! Records the objects of GCC's Base in the header map, so that a search for instances finds them.
//!
//! Base's count cannot say "dying". So an object leaves the map at its last release, before it is
//! sent `dealloc`, and a search may raise the count of any that is still there.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicUsize, fence};

use super::census;
use super::extra_count::ExtraCount;
use super::header_map::{MapByte, Placement};
use crate::abi::Object;
use crate::sys::read_mostly;

read_mostly! {
    /// The start and the length of the code that allocates them.
    static ALLOCATOR: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
}

/// Base also gives classes to objects on the stack, which have no count and never die. So only the
/// calls of `object_setClass` from this code are births.
///
/// # Safety
/// Each object that the code gives a class must be new, and have a count in front of it. Its last
/// release must go through [`release`], and the end of its life through [`forget`].
pub unsafe fn set_allocator(code: Range<usize>) {
    ALLOCATOR[0].store(code.start, Relaxed);
    ALLOCATOR[1].store(code.len(), Relaxed);
}

#[inline]
pub fn is_allocator(caller: usize) -> bool {
    caller.wrapping_sub(ALLOCATOR[0].load(Relaxed)) < ALLOCATOR[1].load(Relaxed)
}

/// # Safety
/// The object must be from the allocator, and alive.
#[inline]
pub unsafe fn record(object: Object) {
    // A zone of Base's may align to less, and then two objects could need one byte.
    if object.address().is_multiple_of(16)
        && let Some(byte) = MapByte::find(object).or_else(|| MapByte::map(object))
    {
        byte.set(Placement::Foreign);
    }
}

/// Gives whether the object was recorded. No search looks at it after this.
#[inline]
pub fn forget(object: Object) -> bool {
    let Some(byte) = MapByte::find(object).filter(|byte| byte.is(Placement::Foreign)) else {
        return false;
    };
    byte.clear();
    census::wait_for_looks();
    true
}

/// Gives true for the last reference. The object is then the caller's to deallocate.
///
/// # Safety
/// The caller must own a reference, which ends here. `count` must be the object's.
#[inline]
pub unsafe fn release(object: Object, count: ExtraCount) -> bool {
    while !count.release_if_shared() {
        if !forget(object) || count.get() == 0 {
            fence(Acquire);
            return true;
        }
        // SAFETY: the object was recorded, and a search has just retained it.
        unsafe { record(object) };
    }
    false
}
