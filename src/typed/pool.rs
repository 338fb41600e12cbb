//! Autorelease pools.

use std::cell::Cell;
use std::ffi::c_void;

use super::error::report_exceptions;
use crate::memory::pool;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// How many of this module's pools the thread is in.
pub(super) fn depth() -> usize {
    DEPTH.get()
}

struct Pool(*mut c_void);

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: the token is this thread's, and is popped only here.
        report_exceptions(|| unsafe { pool::pop(self.0) });
        DEPTH.set(DEPTH.get().wrapping_sub(1));
    }
}

/// Runs `work`, and then releases what it has autoreleased. A safe send does this for itself, so it
/// is needed only round [`Object::send_unsafe`](super::Object::send_unsafe) and [`crate::capi`].
pub fn autoreleasepool<T>(work: impl FnOnce() -> T) -> T {
    let _pool = Pool(pool::push());
    DEPTH.set(DEPTH.get().wrapping_add(1));
    work()
}
