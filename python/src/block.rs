//! What the package's Python modules do with blocks: make, call and declare them.

use std::ptr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::encode::callable::{block_of, id_of_block};
use crate::encode::mismatch;
use crate::message::Message;
use crate::runtime::*;
use crate::send::Send;
use crate::types::Signature;

#[pyfunction]
pub fn make_block<'py>(types: &str, function: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    block_of(function, Signature::of_block(&c_string(types)?)?)
}

#[pyfunction]
pub fn call_block<'py>(
    block: &Bound<'py, PyAny>,
    arguments: &Bound<'py, PyTuple>,
) -> PyResult<Bound<'py, PyAny>> {
    let id = id_of_block(block).ok_or_else(|| mismatch("a block", block))?;
    // SAFETY: the proxy keeps the block, and with it its types.
    let types = unsafe { text(_Block_signature(ptr::with_exposed_provenance(id.address()))) };
    if types.is_empty() {
        return Err(PyTypeError::new_err("the block does not record its types"));
    }
    Send {
        message: None,
        signature: Signature::of_block(types)?,
        start: None,
        imp: None,
        is_raw: false,
    }
    .to(block, arguments)
}

#[pyfunction]
pub fn declare_block(selector: &str, types: &str) -> PyResult<()> {
    Message::named(selector)?.declare_block(Signature::of_block(&c_string(types)?)?);
    Ok(())
}
