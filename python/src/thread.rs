//! Where a thread stands between the two languages.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};

/// What called the Objective-C that a thread is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// The program itself, or Python code that this module did not call.
    Program,
    /// Python code that this module called, by a way such as ctypes. PyO3 does not see that give up
    /// the GIL, and takes the thread to be attached still.
    Python,
    /// A send from Python, which has given up the GIL and will catch what is thrown.
    Send,
    /// Such a send, which has a `KeyboardInterrupt` or a `SystemExit` to raise.
    InterruptedSend,
    /// Python's collector, under which no Python code may run.
    Collector,
    /// Python code whose frames the thread's exit has unwound. It can never run Python again.
    Unwound,
}

pub struct Thread {
    pub caller: Cell<Caller>,
    /// While a visitor is in Python, whether the program lets it be cancelled.
    pub cancel_state: Cell<Option<c_int>>,
    /// Python's state for the thread was made for this visit, and ends with it.
    pub owns_state: Cell<bool>,
    pub has_visited: Cell<bool>,
    /// The thread's exit, which a send has stopped and the callback around it is to send on.
    pub exit: Cell<Option<NonNull<c_void>>>,
    /// The innermost hook's handler that it is inside. See `reentry.rs`.
    pub handler: Cell<*const c_void>,
}

#[inline(always)]
pub fn current() -> &'static Thread {
    thread_local! {
        static THREAD: Thread = const {
            Thread {
                caller: Cell::new(Caller::Program),
                cancel_state: Cell::new(None),
                owns_state: Cell::new(false),
                has_visited: Cell::new(false),
                exit: Cell::new(None),
                handler: Cell::new(ptr::null()),
            }
        };
    }
    // SAFETY: it has no destructor, so it lasts as long as its thread, which no reference can leave.
    unsafe { &*THREAD.with(ptr::from_ref) }
}

/// The work must not throw.
#[inline(always)]
pub fn called_by<T>(caller: Caller, work: impl FnOnce() -> T) -> T {
    let outer = current().caller.replace(caller);
    let result = work();
    current().caller.set(outer);
    result
}

impl Thread {
    /// Gives a visitor back the program's choice, or takes that away again.
    #[cold]
    #[inline(never)]
    pub fn allow_cancellation(&self, is_allowed: bool) {
        match self.cancel_state.get() {
            Some(state) if is_allowed => _ = set_cancel_state(state),
            _ => self.cancel_state.set(Some(put_off_cancellation())),
        }
    }
}

/// Gives the former state.
pub fn set_cancel_state(state: c_int) -> c_int {
    unsafe extern "C" {
        safe fn pthread_setcancelstate(state: c_int, former: &mut c_int) -> c_int;
    }
    let mut former = 0;
    pthread_setcancelstate(state, &mut former);
    former
}

/// Gives the former state.
pub fn put_off_cancellation() -> c_int {
    const PTHREAD_CANCEL_DISABLE: c_int = 1;
    set_cancel_state(PTHREAD_CANCEL_DISABLE)
}

unsafe extern "C-unwind" {
    pub safe fn pthread_testcancel();
}
