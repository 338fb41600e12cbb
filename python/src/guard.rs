//! The crossings between Python and Objective-C.
//!
//! No exception, nor a thread's exit, may unwind a frame of the interpreter's. So whatever can throw
//! runs inside [`catch`], each passes through Python as an error, and a callback throws only once it
//! has left Python.

use std::cell::RefCell;
use std::ffi::c_void;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::interpreter::{self, enter_python, leave_python};
use crate::runtime::*;
use crate::thread::{Caller, Thread};
use crate::{error, object};

thread_local! {
    /// For each interrupted send, its `KeyboardInterrupt` or `SystemExit`. A run loop catches what
    /// its timers throw, and these must reach Python all the same.
    static INTERRUPTIONS: RefCell<Vec<PyErr>> = const { RefCell::new(Vec::new()) };
}

/// Runs Objective-C for a Python caller, in a pool, while other Python threads go on.
#[inline(always)]
pub fn run<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    as_sender(
        py,
        #[inline(always)]
        || in_pool(work),
    )
}

/// As [`run`], for work that does its own catching.
#[inline(always)]
pub fn as_sender<T: Send>(
    py: Python,
    work: impl FnOnce() -> Result<T, Thrown> + Send,
) -> PyResult<T> {
    let (outcome, caller) = leave_python(py, Caller::Send, work);
    match outcome {
        Ok(value) if caller == Caller::Send => Ok(value),
        outcome => failed(py, outcome, caller),
    }
}

#[cold]
fn failed<T>(py: Python, outcome: Result<T, Thrown>, caller: Caller) -> PyResult<T> {
    interpreter::attached(py, || {
        let take = || INTERRUPTIONS.try_with(|it| it.borrow_mut().pop()).ok().flatten();
        match (caller == Caller::InterruptedSend).then(take).flatten() {
            Some(interruption) => Err(interruption),
            None => outcome.map_err(|thrown| object::from_thrown(py, thrown)),
        }
    })
}

/// What a callback throws.
enum Outgoing {
    Object(Strong),
    /// The unwinder's header of another language's exception, or of the thread's exit.
    Foreign(*mut c_void),
}

#[cold]
fn to_throw(py: Python, error: PyErr, caller: &mut Caller) -> Option<Outgoing> {
    if *caller == Caller::Send
        && !error.is_instance_of::<PyException>(py)
        && INTERRUPTIONS.try_with(|it| it.borrow_mut().push(error.clone_ref(py))).is_ok()
    {
        *caller = Caller::InterruptedSend;
    }
    let has_python_caller = matches!(caller, Caller::Send | Caller::InterruptedSend);
    match error::to_foreign(py, &error, has_python_caller) {
        Some(foreign) => Some(Outgoing::Foreign(foreign.into_header())),
        None => error::to_thrown(py, error, has_python_caller).map(Outgoing::Object),
    }
}

/// Runs Python for an Objective-C caller, and leaves `errno` alone. Gives false if the interpreter
/// has ended. An error is thrown if a Python caller waits for it, and is reported if none does.
#[inline(always)]
pub fn callback(work: impl FnOnce(Python) -> PyResult<()>) -> bool {
    let run = |py: Python, thread: &Thread, caller: &mut Caller| {
        let outer_exit = thread.exit.take();
        let outcome = work(py);
        match thread.exit.replace(outer_exit) {
            Some(exit) => Some(Outgoing::Foreign(exit.as_ptr())),
            None => to_throw(py, outcome.err()?, caller),
        }
    };
    match interpreter::keeping_errno(|| enter_python(run)) {
        // SAFETY: the pool keeps the object, and no frame of Python's is nearer than a `catch`.
        Some(Some(Outgoing::Object(it))) => unsafe { objc_exception_throw(Some(it.autorelease())) },
        // SAFETY: nothing else has the exception, and an exit is this thread's.
        Some(Some(Outgoing::Foreign(header))) => unsafe { objrt_rethrowForeign(header) },
        ran => ran.is_some(),
    }
}
