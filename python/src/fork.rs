//! Does for C's `fork` what `os.fork` does, or a child could find the GIL with a thread that is gone.
//!
//! Every lock of this module is taken only under the GIL, so a child finds those free too.

use std::cell::Cell;

use pyo3::ffi;
use pyo3::panic::PanicException;
use pyo3::prelude::*;

use crate::interpreter;
use crate::thread::{self, Caller, called_by};
use crate::visitor::Visit;

thread_local!(static FORKING: Cell<Option<Visit>> = const { Cell::new(None) });

extern "C" fn before() {
    let thread = thread::current();
    if !interpreter::may_enter(thread.caller.get()) {
        return;
    }
    // SAFETY: the interpreter is running, and the visit ends here or in `after`.
    let Some(visit) = (unsafe { Visit::begin(thread) }) else { return };
    // Such a thread is in `os.fork`, or in other code that knows of Python.
    if visit.had_gil() {
        return visit.end(thread);
    }
    // SAFETY: the thread has the GIL.
    called_by(Caller::Python, || unsafe { ffi::PyOS_BeforeFork() });
    FORKING.set(Some(visit));
}

extern "C" fn after<const IS_CHILD: bool>() {
    let Some(visit) = FORKING.take() else { return };
    let finish = || {
        // SAFETY: `before` took the GIL on this thread.
        unsafe { if IS_CHILD { ffi::PyOS_AfterFork_Child() } else { ffi::PyOS_AfterFork_Parent() } }
        visit.end(thread::current());
    };
    interpreter::keeping_errno(|| called_by(Caller::Python, finish));
}

pub fn watch_forks(py: Python) {
    // PyO3 makes this at the first error, under a lock for which it gives up the GIL.
    py.get_type::<PanicException>();
    // SAFETY: Python never unloads a module.
    unsafe { libc::pthread_atfork(Some(before), Some(after::<false>), Some(after::<true>)) };
}
