//! The layout of a method cache: a header, then a power of two of buckets.

use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicU32};

use super::{Entry, EntryKind};

#[repr(C)]
pub struct Cache {
    /// The byte offset of the last bucket. A key masked with it is the offset of its first choice.
    pub mask: usize,
    pub occupied: AtomicU32,
    /// How many of the entries say "no such method".
    pub absences: AtomicU32,
    /// The cache that this one replaced, which a reader may still be probing.
    pub outgrown: *mut Cache,
    pub buckets: [AtomicPtr<Entry>; 0],
}

/// What an empty bucket points at, so that a probe needs no test for null. Its key is null.
pub static VACANT: Entry = Entry::new(EntryKind::Missing, ptr::null(), None, never_called);

extern "C-unwind" fn never_called() {}

#[repr(C)]
struct OneBucket(Cache, AtomicPtr<Entry>);

// SAFETY: it is never written to.
unsafe impl Sync for OneBucket {}

static EMPTY: OneBucket = OneBucket(
    Cache {
        mask: 0,
        occupied: AtomicU32::new(0),
        absences: AtomicU32::new(0),
        outgrown: ptr::null_mut(),
        buckets: [],
    },
    AtomicPtr::new((&raw const VACANT).cast_mut()),
);

/// The cache of every class that has not been sent a message.
pub const EMPTY_CACHE: *mut Cache = (&raw const EMPTY).cast_mut().cast();
