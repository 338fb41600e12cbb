//! The one way into the interpreter, and the one way out.
//!
//! Every method, block, handler and destructor that Objective-C calls comes in by [`enter_python`].
//! Whatever may block, or run the program's code, goes out by [`leave_python`]. `guard.rs` adds
//! exceptions to both.

use std::cell::Cell;
use std::sync::OnceLock;
use std::{mem, ptr};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::thread::{self, Caller, Thread};
use crate::visitor::{self, Visit};

/// False from when the interpreter begins to end.
#[inline(always)]
pub fn is_running() -> bool {
    // SAFETY: the call needs no state.
    unsafe { ffi::Py_IsInitialized() != 0 }
}

#[inline(always)]
pub fn may_enter(caller: Caller) -> bool {
    !matches!(caller, Caller::Collector | Caller::Unwound) && is_running()
}

/// Runs Python from Objective-C, or gives nothing if it cannot be run. The work is given the caller,
/// and may change it.
#[inline(always)]
pub fn enter_python<T>(work: impl FnOnce(Python, &Thread, &mut Caller) -> T) -> Option<T> {
    let thread = thread::current();
    let mut caller = thread.caller.get();
    if !may_enter(caller) {
        return None;
    }
    // PyO3 alone can attach a thread of Python's own, if it saw that give up the GIL.
    let is_simple =
        caller != Caller::Python && thread.cancel_state.get().is_none() && visitor::has_state();
    // SAFETY: the interpreter is running, and the visit ends below.
    let visit = if is_simple { None } else { Some(unsafe { Visit::begin(thread) }?) };
    thread.caller.set(Caller::Python);
    // SAFETY: the interpreter is running, and has a state for this thread.
    let outcome = unsafe { Python::attach_unchecked(|py| work(py, thread, &mut caller)) };
    if let Some(visit) = visit {
        visit.end(thread);
    }
    thread.caller.set(caller);
    Some(outcome)
}

/// Runs Objective-C while other Python threads go on. The work must not throw. Also gives the
/// caller, which a callback may have changed.
#[inline(always)]
pub fn leave_python<T: Send>(
    py: Python,
    caller: Caller,
    work: impl FnOnce() -> T + Send,
) -> (T, Caller) {
    py.detach(
        #[inline(always)]
        move || {
            let thread = thread::current();
            let outer = thread.caller.replace(caller);
            // Only a send can pass a cancellation on.
            let is_cancellable = caller == Caller::Send && thread.cancel_state.get().is_some();
            if is_cancellable {
                thread.allow_cancellation(true);
            }
            let result = work();
            if is_cancellable {
                thread.allow_cancellation(false);
            }
            (result, thread.caller.replace(outer))
        },
    )
}

/// [`leave_python`], for work that has no Python caller to raise an error in.
#[inline(always)]
pub fn without_python<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    leave_python(py, Caller::Program, work).0
}

/// Tells PyO3 that the thread is attached, or it puts off dropping references. This is for a slot
/// that is written by hand, which Python calls also while it ends.
#[inline(always)]
pub fn attached<T>(_: Python, work: impl FnOnce() -> T) -> T {
    // SAFETY: the thread has the GIL.
    unsafe { Python::attach_unchecked(|_| work()) }
}

#[inline(always)]
pub fn keeping_errno<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the address is that of this thread's `errno`.
    let errno = unsafe { Cell::from_mut(&mut *libc::__errno_location()) };
    let (saved, result) = (errno.get(), work());
    errno.set(saved);
    result
}

/// Drops a value that holds Python objects, from any thread; or leaks it, after the interpreter.
pub fn drop_in_python<T>(value: T) {
    let value = mem::ManuallyDrop::new(value);
    enter_python(|_, _, _| drop(mem::ManuallyDrop::into_inner(value)));
}

/// For work outside a callback that may run a user's Python code. It must not throw.
pub fn running_python<T>(work: impl FnOnce() -> T) -> T {
    thread::called_by(Caller::Python, work)
}

/// Calls a Python function.
pub fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
) -> PyResult<Bound<'py, PyAny>> {
    let arguments = arguments.into_pyobject(function.py()).map_err(Into::into)?;
    running_python(|| call_with(function, &arguments))
}

/// Calls a Python function from inside [`enter_python`].
#[inline(always)]
pub fn call_with<'py>(
    function: &Bound<'py, PyAny>,
    arguments: &Bound<PyTuple>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the thread is attached, and the call gives a new reference, or null with an error.
    unsafe {
        let result = ffi::PyObject_Call(function.as_ptr(), arguments.as_ptr(), ptr::null_mut());
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

/// A name in one of the package's Python modules. PyO3's cells give up the GIL while they are being
/// filled, and the child of a fork may then find one locked. This one is locked only under the GIL.
macro_rules! imported {
    ($py:expr, $module:literal, $name:literal) => {{
        static VALUE: std::sync::OnceLock<Py<PyAny>> = std::sync::OnceLock::new();
        match VALUE.get() {
            Some(value) => Ok(value.bind($py)),
            None => $crate::interpreter::import($py, $module, $name)
                .map(|value| VALUE.get_or_init(|| value).bind($py)),
        }
    }};
}

pub(crate) use imported;

/// The package's namespace. Nothing can be imported while Python ends, and finalizers still send.
static PACKAGE: OnceLock<Py<PyDict>> = OnceLock::new();

pub fn keep_package(py: Python) -> PyResult<()> {
    _ = PACKAGE.set(py.import("objrt")?.dict().unbind());
    Ok(())
}

#[cold]
pub fn import(py: Python, module: &str, name: &str) -> PyResult<Py<PyAny>> {
    running_python(|| {
        let module = match PACKAGE.get().and_then(|it| it.bind(py).get_item(module).ok()?) {
            Some(module) => module,
            None => py.import(format!("objrt.{module}"))?.into_any(),
        };
        Ok(module.getattr(name)?.unbind())
    })
}
