//! The buffer protocol, which a class that is written in Python cannot have before 3.12.

use std::ffi::{c_int, c_void};
use std::ptr;

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::interpreter::{self, imported};
use crate::method::make_type;

unsafe extern "C" fn get_buffer(
    data: *mut PyObject,
    view: *mut ffi::Py_buffer,
    flags: c_int,
) -> c_int {
    // SAFETY: Python calls a slot with the thread attached.
    let py = unsafe { Python::assume_attached() };
    interpreter::attached(py, || {
        // SAFETY: Python calls the slot with an instance, and a view to fill. The memory stays in
        // place while its owner lives, and the view has a reference to that.
        let fill = || unsafe {
            (*view).obj = ptr::null_mut();
            let data = Bound::from_borrowed_ptr(py, data);
            let (owner, address, size, is_read_only): (Bound<PyAny>, usize, isize, bool) =
                interpreter::call(imported!(py, "_data", "export")?, (data,))?.extract()?;
            let memory = ptr::with_exposed_provenance_mut(address);
            Ok(ffi::PyBuffer_FillInfo(
                view,
                owner.as_ptr(),
                memory,
                size,
                is_read_only.into(),
                flags,
            ))
        };
        fill().unwrap_or_else(|error: PyErr| {
            error.restore(py);
            -1
        })
    })
}

/// A base for the mirror of `NSData`.
pub fn python_type(py: Python<'_>) -> PyResult<Bound<'_, PyType>> {
    let (base, slots) =
        (py.get_type::<PyAny>(), [(ffi::Py_bf_getbuffer, get_buffer as *mut c_void)]);
    // SAFETY: the slot has its type, and the size is the base's.
    unsafe { make_type(c"objrt._bridge.Exporter", &base, 0, ffi::Py_TPFLAGS_BASETYPE, &slots) }
}
