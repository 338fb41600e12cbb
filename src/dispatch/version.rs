//! A number by which a program can tell whether an IMP that it has cached is still right.

#![allow(non_upper_case_globals)]

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::sys::read_mostly;

/// Rises when a look-up may give another IMP than before. It is never zero.
#[unsafe(no_mangle)]
pub static objc_method_cache_version: AtomicU64 = AtomicU64::new(1);

read_mostly! {
    /// Spares swizzling a second atomic operation, in a program that has cached nothing.
    static IS_WATCHED: AtomicBool = AtomicBool::new(false);
}

/// The version, for a look-up that is about to be made and cached.
pub fn watch_version() -> u64 {
    if !IS_WATCHED.load(Relaxed) {
        IS_WATCHED.store(true, SeqCst);
    }
    objc_method_cache_version.load(SeqCst)
}

/// Comes after the change.
pub(super) fn raise() {
    objc_method_cache_version.fetch_add(1, SeqCst);
}

#[inline]
pub(super) fn imp_changed() {
    if IS_WATCHED.load(Relaxed) {
        raise();
    }
}
