//! The methods of a [`Pointer`], which read and write what it points at.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::{PyTraverseError, PyVisit};

use crate::buffer::Buffer;
use crate::decode::decode;
use crate::encode::hand_over;
use crate::object::Arrivals;
use crate::pointer::{Pointer, Pointers};
use crate::runtime::c_string;
use crate::types::Type;

impl Pointer {
    fn start(&self, py: Python) -> PyResult<*mut u8> {
        match self.checked(py)? {
            0 => Err(PyValueError::new_err("the pointer is NULL")),
            address => Ok(ptr::with_exposed_provenance_mut(address)),
        }
    }

    fn element(&self, py: Python, index: isize) -> PyResult<*mut u8> {
        match self.pointee.size.cast_signed() {
            0 => Err(PyTypeError::new_err("the pointer has no type: use cast() or read()")),
            size => Ok(self.start(py)?.wrapping_offset(index.wrapping_mul(size))),
        }
    }
}

#[pymethods]
impl Pointer {
    #[new]
    #[pyo3(signature = (address, r#type = "v"))]
    fn new(address: usize, r#type: &str) -> PyResult<Pointer> {
        Ok(Pointer::at(address, Type::parse(&c_string(r#type)?)?))
    }

    /// The same address, with another type encoding.
    fn cast(&self, py: Python, r#type: &str) -> PyResult<Pointer> {
        let pointer = Pointer::new(self.address, r#type)?;
        if let Some(owners) = self.owners.get() {
            _ = pointer.owners.set(owners.clone_ref(py));
        }
        pointer.is_to_bytes.store(self.is_to_bytes.load(Relaxed), Relaxed);
        Ok(pointer)
    }

    /// A copy of this many bytes.
    fn read<'py>(&self, py: Python<'py>, size: usize) -> PyResult<Bound<'py, PyBytes>> {
        let start = self.start(py)?;
        PyBytes::new_with(py, size, |bytes| {
            // SAFETY: the user vouches for the memory.
            unsafe { start.copy_to(bytes.as_mut_ptr(), size) };
            Ok(())
        })
    }

    /// Copies the bytes to the address.
    fn write(&self, py: Python, data: &[u8]) -> PyResult<()> {
        // SAFETY: the user vouches for the memory.
        unsafe { self.start(py)?.copy_from(data.as_ptr(), data.len()) };
        Ok(())
    }

    /// The value at the address, which can be assigned to.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.__getitem__(py, 0)
    }

    #[setter]
    fn set_value(&self, value: &Bound<PyAny>) -> PyResult<()> {
        self.__setitem__(0, value)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Bound<'py, PyAny>> {
        let mut bytes = Buffer::zeroed(self.pointee.size)?;
        // SAFETY: the user vouches for the memory, and for its type.
        let value = unsafe {
            self.element(py, index)?.copy_to(bytes.as_mut_ptr(), bytes.len());
            decode(py, self.pointee, &bytes, &mut Arrivals::default())?
        };
        if let Some(owners) = self.owners.get() {
            let mut pointers = Pointers::default();
            pointers.add(&value);
            pointers.tie(|| Ok(owners.bind(py).clone()))?;
        }
        Ok(value)
    }

    fn __setitem__(&self, index: isize, value: &Bound<PyAny>) -> PyResult<()> {
        let (element, bytes) =
            (self.element(value.py(), index)?, hand_over(self.pointee, value, false)?);
        // SAFETY: the user vouches for the memory.
        unsafe { element.copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(self.owners.get())
    }

    fn __eq__(&self, other: &Pointer) -> bool {
        self.address == other.address
    }

    fn __hash__(&self) -> usize {
        self.address
    }

    fn __bool__(&self) -> bool {
        self.address != 0
    }

    fn __repr__(&self) -> String {
        format!("objrt.Pointer({:#x}, {:?})", self.address, self.pointee.encoding)
    }
}
