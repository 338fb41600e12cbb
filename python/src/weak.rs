//! A weak reference to an object, which lasts as long as the object and not only as its proxy.

use std::cell::UnsafeCell;

use pyo3::prelude::*;

use crate::guard;
use crate::object::{self, Proxy};
use crate::runtime::*;

/// A weak variable, whose address the runtime knows.
struct Variable(UnsafeCell<Option<Id>>);

// SAFETY: only the runtime reads and writes the variable, under its own lock.
unsafe impl Sync for Variable {}

impl Variable {
    fn address(&self) -> *mut Option<Id> {
        self.0.get()
    }
}

impl Drop for Variable {
    fn drop(&mut self) {
        // SAFETY: the variable is weak or nil, and has not moved.
        unsafe { objc_destroyWeak(self.address()) };
    }
}

#[pyclass(frozen, module = "objrt._bridge")]
pub struct Weak(Box<Variable>);

#[pymethods]
impl Weak {
    #[new]
    fn new(proxy: &Bound<Proxy>) -> PyResult<Weak> {
        let (id, variable) = (proxy.get().id()?, Box::new(Variable(None.into())));
        // SAFETY: the proxy keeps the object alive, and the box keeps the variable in place.
        guard::run(proxy.py(), || unsafe { objc_initWeak(variable.address(), Some(id)) })?;
        Ok(Weak(variable))
    }

    /// The object, or None once it has begun to die.
    fn __call__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        // SAFETY: the variable is weak, and what is loaded comes retained.
        let load =
            || unsafe { objc_loadWeakRetained(self.0.address()).map(|it| Strong::adopt(it)) };
        guard::run(py, load)?.map(|it| object::adopt(py, it)).transpose()
    }
}
