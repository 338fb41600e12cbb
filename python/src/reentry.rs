//! The handlers that each thread is inside, so that none is run again by its own messages.

use std::ffi::c_void;
use std::{iter, ptr};

use crate::thread;

/// A handler that a thread is inside, on that thread's stack.
struct Running {
    hook: usize,
    outer: *const Running,
}

#[inline(always)]
fn innermost() -> *const Running {
    thread::current().handler.get().cast()
}

/// Makes another the innermost for a while.
#[inline(always)]
fn with_innermost<T>(new: *const Running, work: impl FnOnce() -> T) -> T {
    struct Restore(*const c_void);
    impl Drop for Restore {
        fn drop(&mut self) {
            thread::current().handler.set(self.0);
        }
    }
    let _restore = Restore(thread::current().handler.replace(new.cast()));
    work()
}

/// Runs the method of the innermost handler. Its messages are not the handler's.
pub fn outside_handler<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: each link is further up this thread's stack.
    with_innermost(unsafe { innermost().as_ref() }.map_or(ptr::null(), |it| it.outer), work)
}

/// Runs work for a handler of the hook at that address. Gives nothing if the thread is inside one
/// already, unless the hook is reentrant.
#[inline(always)]
pub fn enter<T>(hook: usize, is_reentrant: bool, work: impl FnOnce() -> T) -> Option<T> {
    let outer = innermost();
    // SAFETY: each link is further up this thread's stack.
    let mut running = unsafe { iter::successors(outer.as_ref(), |it| it.outer.as_ref()) };
    if !is_reentrant && running.any(|it| it.hook == hook) {
        return None;
    }
    Some(with_innermost(&Running { hook, outer }, work))
}

/// For a thread whose frames have gone without their cleanups.
pub fn forget_all() {
    thread::current().handler.set(ptr::null());
}
