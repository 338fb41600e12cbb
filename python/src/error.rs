//! Exceptions from one language as the other's.

use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::guard::{self, Thrown, imported};
use crate::holder::{self, Attachment};
use crate::object;
use crate::runtime::Strong;

/// The Python exception that an `NSException` stands for.
static CARRIED: Attachment<Py<PyBaseException>> = Attachment::new();

pub fn from_thrown(py: Python, Thrown(thrown): Thrown) -> PyErr {
    let convert = || {
        let object = match thrown {
            // SAFETY: the object is held here, and nothing replaces its attachment.
            Some(thrown) => match unsafe { CARRIED.get(thrown.id()) } {
                Some(carried) => return Ok(carried.bind(py).clone().into_any()),
                None => object::adopt(py, thrown)?,
            },
            None => py.None().into_bound(py),
        };
        guard::call(imported!(py, "_errors", "from_thrown")?, (object,))
    };
    convert().map_or_else(|failure| failure, PyErr::from_value)
}

/// The object to throw for an error. One that nothing may be there to catch is reported instead.
pub fn to_thrown(py: Python, error: PyErr, has_python_caller: bool) -> Option<Strong> {
    let exception = error.into_value(py).into_bound(py);
    let convert = || -> PyResult<_> {
        let function = imported!(py, "_errors", "to_thrown")?;
        let (object, is_new): (Bound<PyAny>, bool) =
            guard::call(function, (&exception, has_python_caller))?.extract()?;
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
    let add = || guard::call(imported!(py, "_errors", "locate")?, (error.value(py), place));
    _ = add();
    error
}
