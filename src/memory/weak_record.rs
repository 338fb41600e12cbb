//! What a movable weak variable points at, in place of its object.
//!
//! The object's variables share one record, and nothing knows where they are. A dying object clears
//! the record, which lasts until the last variable has let go of it.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::abi::{Object, TAG_MASK};

/// Marks a variable that holds a record. No address has this bit, but a tagged value may.
const MARK: usize = 1 << (usize::BITS - 1);

const CLEARED: usize = 1;
const ONE_READER: usize = 2;

pub struct WeakRecord {
    object: Object,
    /// Readers are counted and take no lock, since an object's own `retain` may load another of its
    /// variables.
    state: AtomicUsize,
}

/// Keeps the record's object from being freed.
pub struct Reader<'a>(&'a WeakRecord);

impl Reader<'_> {
    pub fn object(&self) -> Object {
        self.0.object
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        self.0.state.fetch_sub(ONE_READER, Release);
    }
}

impl WeakRecord {
    pub fn new(object: Object) -> Arc<WeakRecord> {
        Arc::new(WeakRecord { object, state: AtomicUsize::new(0) })
    }

    /// Fails once the record has been cleared.
    pub fn read(&self) -> Option<Reader<'_>> {
        let join = |state| (state & CLEARED == 0).then_some(state + ONE_READER);
        self.state.fetch_update(Relaxed, Relaxed, join).ok().map(|_| Reader(self))
    }

    /// Turns new readers away. Gives true if none is left, so that the object may be freed.
    pub fn clear(&self) -> bool {
        self.state.fetch_or(CLEARED, Acquire) < ONE_READER
    }

    /// What a variable holds to own this share of the record.
    pub fn into_word(share: Arc<WeakRecord>) -> usize {
        Arc::into_raw(share).expose_provenance() | MARK
    }

    #[inline]
    pub fn may_be_in(word: usize) -> bool {
        word & MARK != 0
    }

    #[inline]
    pub fn is_in(word: usize) -> bool {
        WeakRecord::may_be_in(word) && word & TAG_MASK == 0
    }

    /// # Safety
    /// The word must come from `into_word`, and own its share still. The result takes that over.
    pub unsafe fn from_word(word: usize) -> Arc<WeakRecord> {
        // SAFETY: without the mark, this is the pointer that `Arc::into_raw` gave.
        unsafe { Arc::from_raw(ptr::with_exposed_provenance(word & !MARK)) }
    }
}
