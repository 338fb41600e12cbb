//! The ways into the interpreter, each of which notes for the thread that Python is running.

use std::cell::Cell;
use std::{mem, ptr, thread};

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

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
}

thread_local! {
    pub static CALLER: Cell<Caller> = const { Cell::new(Caller::Program) };
}

/// Runs Python from Objective-C, unless the interpreter has ended. The work is given the caller, and
/// may change it.
#[inline(always)]
pub fn enter_python<T>(work: impl FnOnce(Python, &mut Caller) -> T) -> Option<T> {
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
