//! The handlers that each thread is inside, so that none is run again by its own messages.

use std::cell::Cell;
use std::{iter, ptr};

/// A handler that a thread is inside, on that thread's stack.
struct Running {
    hook: usize,
    outer: *const Running,
}

thread_local! {
    static INNERMOST: Cell<*const Running> = const { Cell::new(ptr::null()) };
}

/// Gives `INNERMOST` another value for a while.
#[inline(always)]
fn with_innermost<T>(
    cell: &Cell<*const Running>,
    new: *const Running,
    work: impl FnOnce() -> T,
) -> T {
    struct Restore<'a>(&'a Cell<*const Running>, *const Running);
    impl Drop for Restore<'_> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    let _restore = Restore(cell, cell.replace(new));
    work()
}

/// Runs the method of the innermost handler. Its messages are not the handler's.
pub fn outside_handler<T>(work: impl FnOnce() -> T) -> T {
    INNERMOST.with(|cell| {
        // SAFETY: each link is further up this thread's stack.
        let outer = unsafe { cell.get().as_ref() }.map_or(ptr::null(), |it| it.outer);
        with_innermost(cell, outer, work)
    })
}

/// Runs work for a handler of the hook at that address. Gives nothing if the thread is inside one
/// already, unless the hook is reentrant.
#[inline(always)]
pub fn enter<T>(hook: usize, is_reentrant: bool, work: impl FnOnce() -> T) -> Option<T> {
    INNERMOST.with(|cell| {
        // SAFETY: each link is further up this thread's stack.
        let mut running = unsafe { iter::successors(cell.get().as_ref(), |it| it.outer.as_ref()) };
        let may_run = is_reentrant || !running.any(|it| it.hook == hook);
        may_run.then(|| with_innermost(cell, &Running { hook, outer: cell.get() }, work))
    })
}
