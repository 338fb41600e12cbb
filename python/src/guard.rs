//! The crossings between Python and Objective-C.
//!
//! An Objective-C exception must never unwind a frame of the interpreter's. So whatever can throw
//! runs inside [`catch`], and a callback throws only once it has left Python.

use std::cell::Cell;
use std::ffi::c_void;
use std::{mem, ptr, thread};

use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error;
use crate::runtime::*;

/// What was thrown, which may be nil.
pub struct Thrown(pub Option<Strong>);

thread_local! {
    /// How many sends from Python this thread is inside.
    static SENDERS: Cell<usize> = const { Cell::new(0) };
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
    let thrown =
        unsafe { objrt_try(body::<T, F>, (&raw mut state).cast()).map(|it| Strong::adopt(it)) };
    state.1.ok_or(Thrown(thrown))
}

/// Catches, and releases what was autoreleased.
#[inline(always)]
pub fn in_pool<T>(work: impl FnOnce() -> T) -> Result<T, Thrown> {
    let mut open = None;
    // SAFETY: the pool is this call's own, and is popped once.
    let pop = |pool| unsafe { objc_autoreleasePoolPop(pool) };
    let outcome = catch(|| {
        open = Some(objc_autoreleasePoolPush());
        let result = work();
        open.take().into_iter().for_each(pop);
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
    let outcome = py.detach(|| {
        SENDERS.with(|senders| {
            senders.update(|count| count + 1);
            let outcome = in_pool(work);
            senders.update(|count| count - 1);
            outcome
        })
    });
    outcome.map_err(|thrown| Python::attach(|py| error::from_thrown(py, thrown)))
}

/// Runs Python for an Objective-C caller, and leaves `errno` alone. Gives false if the interpreter
/// has ended. An error is thrown if a Python caller waits for it, and is reported if none does.
#[inline(always)]
pub fn callback(work: impl FnOnce(Python) -> PyResult<()>) -> bool {
    // SAFETY: the address is that of this thread's `errno`.
    let errno = unsafe { Cell::from_mut(&mut *libc::__errno_location()) };
    let saved = errno.get();
    let outcome = Python::try_attach(|py| error::to_thrown(py, work(py).err()?, SENDERS.get() > 0));
    errno.set(saved);
    match outcome {
        // SAFETY: the pool keeps the object, and no frame of Python's is nearer than a `catch`.
        Some(Some(exception)) => unsafe { objc_exception_throw(exception.autorelease()) },
        ran => ran.is_some(),
    }
}

/// Drops a value that holds Python objects, from any thread; or leaks it, after the interpreter.
pub fn drop_in_python<T>(value: T) {
    let value = mem::ManuallyDrop::new(value);
    Python::try_attach(|_| drop(mem::ManuallyDrop::into_inner(value)));
}

/// Calls a Python function.
pub fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
) -> PyResult<Bound<'py, PyAny>> {
    call_with(function, &arguments.into_pyobject(function.py()).map_err(Into::into)?)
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
