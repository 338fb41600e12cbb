//! Python's errors, on their way to Objective-C or to the user.

use pyo3::prelude::*;

use crate::holder;
use crate::interpreter::{self, imported};
use crate::object::{self, CARRIED, Stopped};
use crate::runtime::{Foreign, Strong};

/// The exception of another language that an error stands for, if that is to go on its way.
pub fn to_foreign(py: Python, error: &PyErr, has_python_caller: bool) -> Option<Box<Foreign>> {
    let function = imported!(py, "_errors", "to_foreign").ok()?;
    let stopped = interpreter::call(function, (error.value(py), has_python_caller)).ok()?;
    stopped.cast::<Stopped>().ok()?.get().0.get(py).take()
}

/// The object to throw for an error. One that nothing may be there to catch is reported instead.
pub fn to_thrown(py: Python, error: PyErr, has_python_caller: bool) -> Option<Strong> {
    let exception = error.into_value(py).into_bound(py);
    let convert = || -> PyResult<_> {
        let function = imported!(py, "_errors", "to_thrown")?;
        let (object, is_new): (Bound<PyAny>, bool) =
            interpreter::call(function, (&exception, has_python_caller))?.extract()?;
        let Some(id) = object::id_of(&object)? else { return Ok(None) };
        // SAFETY: its proxy keeps the object alive.
        unsafe {
            if is_new {
                CARRIED.set(id, exception.clone().unbind())?;
            }
            Ok(Strong::retain(id))
        }
    };
    // At the limit of recursion no Python code can run, and any object will carry the exception.
    let carry = || {
        let carrier = holder::hold(()).ok().filter(|_| has_python_caller)?;
        // SAFETY: the carrier is alive.
        unsafe { CARRIED.set(carrier.id(), exception.clone().unbind()) }.ok().map(|()| carrier)
    };
    let thrown = convert().unwrap_or_else(|_| carry());
    if thrown.is_none() {
        PyErr::from_value(exception.into_any()).write_unraisable(py, None);
    }
    thrown
}

/// Says where a value that does not convert was meant to go.
pub fn locate(py: Python, error: PyErr, place: String) -> PyErr {
    let add = || interpreter::call(imported!(py, "_errors", "locate")?, (error.value(py), place));
    _ = add();
    error
}
