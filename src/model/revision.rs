//! Tells a reader of all the methods whether what it read is still right. Until there is such a
//! reader, a change costs one load.
//!
//! The flag needs no ordering of its own. A change is noted under the lock that guards it: the
//! runtime's, the class table's or a method's. The reader takes each of those after `watch`.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

static IS_UNCHANGED: AtomicBool = AtomicBool::new(false);

/// Comes before the reading.
pub fn watch() {
    IS_UNCHANGED.store(true, Relaxed);
}

/// Whether a class or a method has come or gone since `watch`, or a method has another IMP.
pub fn has_changed() -> bool {
    !IS_UNCHANGED.load(Relaxed)
}

#[inline]
pub(super) fn note_change() {
    if !has_changed() {
        IS_UNCHANGED.store(false, Relaxed);
    }
}
