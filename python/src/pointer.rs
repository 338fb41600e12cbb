//! A C pointer, as a Python object. `pointee.rs` has its methods, which convert values.

use pyo3::prelude::*;

use crate::types::Type;

/// An address, and the type of what is there. As in C, nothing checks that it is still valid.
#[pyclass(frozen, mapping, module = "objrt")]
pub struct Pointer {
    /// The address, as a number.
    #[pyo3(get)]
    pub address: usize,
    pub pointee: &'static Type,
}
