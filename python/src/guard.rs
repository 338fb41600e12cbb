//! The crossings between Python and Objective-C.
//!
//! An Objective-C exception must never unwind a frame of the interpreter's. So whatever can throw
//! runs inside [`catch`], and a callback throws only once it has left Python.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::{mem, ptr, thread};

use pyo3::exceptions::PyException;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error;
use crate::runtime::*;

/// What was thrown, which may be nil.
pub struct Thrown(pub Option<Strong>);

/// What called the Objective-C that a thread is running.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Caller {
    /// The program itself, or Python code that this module did not call.
    Program,
    /// Python code that this module called, by a way such as ctypes. PyO3 does not see that give up
    /// the GIL, and takes the thread to be attached still.
    Python,
    /// A send from Python, which has given up the GIL and will catch what is thrown.
    Send,
    /// Such a send, for which `INTERRUPTIONS` has an entry.
    InterruptedSend,
}

thread_local! {
    static CALLER: Cell<Caller> = const { Cell::new(Caller::Program) };
    /// For each interrupted send, its `KeyboardInterrupt` or `SystemExit`. A run loop catches what
    /// its timers throw, and these must reach Python all the same.
    static INTERRUPTIONS: RefCell<Vec<PyErr>> = const { RefCell::new(Vec::new()) };
}

#[inline(always)]
pub fn catch<T, F: FnOnce() -> T>(work: F) -> Result<T, Thrown> {
    unsafe extern "C-unwind" fn body<T, F: FnOnce() -> T>(state: *mut c_void) {
        // SAFETY: `catch` passes its state, which has this type.
        let (work, result) = unsafe { &mut *state.cast::<(Option<F>, Option<T>)>() };
        *result = work.take().map(|work| work());
    }
    let mut state = (Some(work), None);
    // SAFETY: the body expects this state, and what is thrown comes retained.
    let thrown = unsafe {
        objrt_try(Some(body::<T, F>), (&raw mut state).cast()).map(|it| Strong::adopt(it))
    };
    state.1.ok_or(Thrown(thrown))
}

/// Catches, and releases what was autoreleased.
#[inline(always)]
pub fn in_pool<T>(work: impl FnOnce() -> T) -> Result<T, Thrown> {
    let mut open = None;
    // SAFETY: the pool is this call's own, and is popped once.
    let pop = |pool| unsafe { objc_autoreleasePoolPop(pool) };
    let outcome = catch(|| {
        // SAFETY: the pool is popped below, on this thread.
        open = Some(unsafe { objc_autoreleasePoolPush() });
        let result = work();
        if let Some(pool) = open.take() {
            pop(pool);
        }
        result
    });
    if let Some(pool) = open {
        _ = catch(|| pop(pool));
    }
    outcome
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
            None => outcome.map_err(|thrown| error::from_thrown(py, thrown)),
        }
    })
}

/// Runs Python from Objective-C, unless the interpreter has ended. The work is given the caller, and
/// may change it.
#[inline(always)]
fn enter_python<T>(work: impl FnOnce(Python, &mut Caller) -> T) -> Option<T> {
    CALLER.with(|cell| {
        let mut caller = cell.replace(Caller::Python);
        // SAFETY: any thread may take the GIL while the interpreter is running.
        let state = (caller == Caller::Python && unsafe { ffi::Py_IsInitialized() } != 0)
            .then(|| unsafe { ffi::PyGILState_Ensure() });
        let outcome = Python::try_attach(|py| work(py, &mut caller));
        if let Some(state) = state {
            // SAFETY: this is the state that was taken above.
            unsafe { ffi::PyGILState_Release(state) };
        }
        cell.set(caller);
        outcome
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

/// Drops a value that holds Python objects, from any thread; or leaks it, after the interpreter.
pub fn drop_in_python<T>(value: T) {
    let value = mem::ManuallyDrop::new(value);
    enter_python(|_, _| drop(mem::ManuallyDrop::into_inner(value)));
}

/// For work outside a callback that may run a user's Python code. It must not throw.
pub fn running_python<T>(work: impl FnOnce() -> T) -> T {
    let outer = CALLER.replace(Caller::Python);
    let result = work();
    CALLER.set(outer);
    result
}

/// Calls a Python function.
pub fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
) -> PyResult<Bound<'py, PyAny>> {
    let arguments = arguments.into_pyobject(function.py()).map_err(Into::into)?;
    running_python(|| call_with(function, &arguments))
}

/// Before 3.14, Python ends a daemon thread at exit by unwinding it, which would abort in PyO3's
/// frames. Such a thread sleeps here instead, as it does from 3.14 on.
#[inline(always)]
pub fn call_with<'py>(
    function: &Bound<'py, PyAny>,
    arguments: &Bound<PyTuple>,
) -> PyResult<Bound<'py, PyAny>> {
    unsafe extern "C-unwind" {
        fn PyObject_Call(_: *mut PyObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject;
    }
    struct SleepForEver;
    impl Drop for SleepForEver {
        fn drop(&mut self) {
            loop {
                thread::park();
            }
        }
    }
    let if_unwound = SleepForEver;
    // SAFETY: the thread is attached, and the arguments are a tuple.
    let result = unsafe { PyObject_Call(function.as_ptr(), arguments.as_ptr(), ptr::null_mut()) };
    mem::forget(if_unwound);
    // SAFETY: the call gives a new reference, or null with an error.
    unsafe { Bound::from_owned_ptr_or_err(function.py(), result) }
}

/// A name in one of the package's Python modules, looked up once.
macro_rules! imported {
    ($py:expr, $module:literal, $name:literal) => {{
        static VALUE: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        VALUE.import($py, concat!("objrt.", $module), $name)
    }};
}

pub(crate) use imported;
