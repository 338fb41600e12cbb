//! Sends an exception up the stack, and ends the process if nothing catches it.

use super::cxx_library::{CxxLibrary, is_cxx_personality};
use super::thrown::{Thrown, object_of};
use super::unwinder::{Exception, Reason};
use super::{cxx, report};
use crate::sys::{self, fatal};

/// Hands the exception to the unwinder through `start`, which returns only if it finds no handler.
///
/// # Safety
/// `start` must be the unwinder's function for throwing or for rethrowing. The exception must be
/// new or caught on this thread, and only its next handler may delete it.
pub(super) unsafe fn propagate(
    exception: Exception,
    start: unsafe extern "C-unwind" fn(Exception) -> Reason,
) -> ! {
    if let Some(thrown) = Thrown::of(&exception) {
        thrown.has_objc_handler.set(false);
    }
    if let Some(library) = CxxLibrary::known() {
        library.prime_unwinder();
    }
    let first_cleanup = FirstCleanup(exception);
    // SAFETY: the exception is not in flight, and it lives until its next handler deletes it.
    unsafe { start(exception) };
    std::mem::forget(first_cleanup);
    let Some(object) = object_of(exception) else {
        // SAFETY: the exception was just thrown on this thread, and no handler caught it.
        unsafe { cxx::terminate_with(exception) };
        fatal("uncaught exception of another language")
    };
    report::uncaught(object)
}

/// Is dropped after the search has found a handler, and before any other cleanup runs.
///
/// A C++ handler needs the object retained. A handler in any other foreign language cannot read
/// the object, and one in Rust aborts, so this is the last chance to report what was thrown.
struct FirstCleanup(Exception);

impl Drop for FirstCleanup {
    fn drop(&mut self) {
        let Some(thrown) = Thrown::of(&self.0).filter(|it| !it.has_objc_handler.get()) else {
            return;
        };
        if self.0.catcher().is_some_and(is_cxx_personality) {
            thrown.retain_object();
        } else {
            sys::report(report::describe(thrown.object()));
        }
    }
}
