//! A C pointer, as a Python object. `pointee.rs` has its methods, which convert values.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::gil::UnderGil;
use crate::interpreter::{self, imported};
use crate::object::Proxy;
use crate::types::Type;

/// An address, and the type of what is there. One that a method gave keeps alive the receiver, the
/// arguments and what the method autoreleased. As in C, little else checks that it is still valid.
#[pyclass(frozen, mapping, module = "objrt")]
pub struct Pointer {
    /// The address, as a number.
    #[pyo3(get)]
    pub address: usize,
    pub pointee: &'static Type,
    /// What it may point into. The first is the receiver.
    pub owners: OnceLock<Py<PyTuple>>,
    /// It is to the receiver's bytes, which move if that is resized.
    pub is_to_bytes: AtomicBool,
}

impl Pointer {
    pub fn at(address: usize, pointee: &'static Type) -> Pointer {
        Pointer { address, pointee, owners: OnceLock::new(), is_to_bytes: AtomicBool::new(false) }
    }

    /// The address, unless the receiver is known to have nothing there now.
    pub fn checked(&self, py: Python) -> PyResult<usize> {
        if let Some(owners) = self.owners.get()
            && let Ok(receiver) = owners.bind(py).get_item(0)?.cast::<Proxy>()
        {
            // No reference keeps a receiver that was already dying.
            receiver.get().existing()?;
            if self.is_to_bytes.load(Relaxed) {
                interpreter::call(
                    imported!(py, "_data", "check_place")?,
                    (receiver, self.address),
                )?;
            }
        }
        Ok(self.address)
    }
}

/// An owner that is no Python object.
#[pyclass(frozen, module = "objrt._bridge")]
pub struct Memory(#[expect(dead_code, reason = "it is only kept alive")] UnderGil<Box<dyn Send>>);

impl Memory {
    pub fn of(value: impl Send + 'static) -> Memory {
        Memory(UnderGil::new(Box::new(value)))
    }
}

/// The pointers in some values that have just been decoded.
#[derive(Default)]
pub struct Pointers<'py>(Vec<Bound<'py, Pointer>>);

impl<'py> Pointers<'py> {
    pub fn add(&mut self, value: &Bound<'py, PyAny>) {
        if let Ok(pointer) = value.cast_exact::<Pointer>() {
            self.0.push(pointer.clone());
        } else if let Ok(members) = value.cast::<PyTuple>() {
            members.iter().for_each(|member| self.add(&member));
        }
    }

    /// Makes each keep the owners alive.
    pub fn tie(self, owners: impl FnOnce() -> PyResult<Bound<'py, PyTuple>>) -> PyResult<()> {
        if !self.0.is_empty() {
            let owners = owners()?;
            self.0.iter().for_each(|it| _ = it.get().owners.set(owners.clone().unbind()));
        }
        Ok(())
    }
}
