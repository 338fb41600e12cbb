//! libobjc2's number by which a program can tell whether an IMP that it has cached is still right.
//! Programs read the variable itself, so it is here, where the changes are made.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

/// Rises when a look-up may give another IMP than before. It is never zero.
#[unsafe(no_mangle)]
pub static objc_method_cache_version: AtomicU64 = AtomicU64::new(1);

/// Comes after the change.
pub(super) fn raise() {
    objc_method_cache_version.fetch_add(1, SeqCst);
}
