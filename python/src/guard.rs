//! The crossings between Python and Objective-C.
//!
//! An Objective-C exception must never unwind a frame of the interpreter's. So whatever can throw
//! runs inside [`catch`], and a callback throws only once it has left Python.

use std::cell::{Cell, RefCell};

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::interpreter::{CALLER, Caller, enter_python};
use crate::runtime::*;
use crate::{error, object};

thread_local! {
    /// For each interrupted send, its `KeyboardInterrupt` or `SystemExit`. A run loop catches what
    /// its timers throw, and these must reach Python all the same.
    static INTERRUPTIONS: RefCell<Vec<PyErr>> = const { RefCell::new(Vec::new()) };
}

/// Runs Objective-C for a Python caller, in a pool, while other Python threads go on.
#[inline(always)]
pub fn run<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    as_sender(py, || in_pool(work))
}

/// As [`run`], for work that does its own catching.
#[inline(always)]
pub fn as_sender<T: Send>(
    py: Python,
    work: impl FnOnce() -> Result<T, Thrown> + Send,
) -> PyResult<T> {
    let (outcome, caller) = py.detach(|| {
        CALLER.with(|caller| {
            let outer = caller.replace(Caller::Send);
            (work(), caller.replace(outer))
        })
    });
    match outcome {
        Ok(value) if caller == Caller::Send => Ok(value),
        outcome => failed(outcome, caller),
    }
}

#[cold]
fn failed<T>(outcome: Result<T, Thrown>, caller: Caller) -> PyResult<T> {
    Python::attach(|py| {
        let take = || INTERRUPTIONS.try_with(|it| it.borrow_mut().pop()).ok().flatten();
        match (caller == Caller::InterruptedSend).then(take).flatten() {
            Some(interruption) => Err(interruption),
            None => outcome.map_err(|thrown| object::from_thrown(py, thrown)),
        }
    })
}

#[cold]
fn to_throw(py: Python, error: PyErr, caller: &mut Caller) -> Option<Strong> {
    if *caller == Caller::Send
        && !error.is_instance_of::<PyException>(py)
        && INTERRUPTIONS.try_with(|it| it.borrow_mut().push(error.clone_ref(py))).is_ok()
    {
        *caller = Caller::InterruptedSend;
    }
    error::to_thrown(py, error, matches!(caller, Caller::Send | Caller::InterruptedSend))
}

/// Runs Python for an Objective-C caller, and leaves `errno` alone. Gives false if the interpreter
/// has ended. An error is thrown if a Python caller waits for it, and is reported if none does.
#[inline(always)]
pub fn callback(work: impl FnOnce(Python) -> PyResult<()>) -> bool {
    // SAFETY: the address is that of this thread's `errno`.
    let errno = unsafe { Cell::from_mut(&mut *libc::__errno_location()) };
    let saved = errno.get();
    let outcome = enter_python(|py, caller| to_throw(py, work(py).err()?, caller));
    errno.set(saved);
    match outcome {
        // SAFETY: the pool keeps the object, and no frame of Python's is nearer than a `catch`.
        Some(Some(exception)) => unsafe { objc_exception_throw(Some(exception.autorelease())) },
        ran => ran.is_some(),
    }
}
