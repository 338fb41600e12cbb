//! Python callables as blocks, and blocks as callables.

use std::ffi::c_void;
use std::ptr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::encode::{c_string, mismatch};
use crate::holder::{self, Descriptor};
use crate::message::Message;
use crate::object::{self, Proxy};
use crate::runtime::*;
use crate::send::Send;
use crate::table::Table;
use crate::types::Signature;
use crate::{guard, implementation};

type Function = Py<PyAny>;

unsafe extern "C-unwind" fn run_block(invocation: Option<Id>, signature: *mut c_void) {
    // SAFETY: the context is the signature of the invocation, whose first argument is a block that
    // `create` made. Its caller keeps that alive only until the call begins.
    unsafe {
        let mut block: Option<Id> = None;
        objrt_invocationGetArgument(invocation, 0, (&raw mut block).cast());
        let Some(function) = block.map(|block| holder::value_of::<Function>(block)) else { return };
        guard::callback(|py| {
            implementation::answer(invocation, &*signature.cast(), &function.bind(py).clone(), None)
        });
    }
}

fn create<'py>(
    function: &Bound<'py, PyAny>,
    signature: &'static Signature,
) -> PyResult<Bound<'py, PyAny>> {
    /// The descriptor and the code that the blocks of a signature share.
    static KINDS: Table<Id, (&Descriptor<Function>, usize)> = Table::new();
    if !function.is_callable() {
        return Err(mismatch("a callable", function));
    }
    let (descriptor, invoke) = match KINDS.get(&signature.object) {
        Some(kind) => kind,
        None => {
            let (types, context) = (&signature.types, ptr::from_ref(signature).cast_mut().cast());
            // SAFETY: the handler expects this context.
            let imp = unsafe {
                objrt_implementationWithHandler(types.as_ptr(), Some(run_block), context)
            };
            let imp = imp.ok_or_else(|| PyValueError::new_err(last_error()))?;
            let descriptor = Box::leak(Box::new(Descriptor::new(types)));
            KINDS.offer(signature.object, (descriptor, imp as usize))
        }
    };
    // SAFETY: the code and the descriptor have the same types.
    let block = unsafe {
        descriptor.block(ptr::with_exposed_provenance(invoke), function.clone().unbind())
    };
    object::adopt(function.py(), block?)
}

fn id_of_block(value: &Bound<PyAny>) -> Option<Id> {
    let id = value.cast::<Proxy>().ok()?.get().living()?;
    // SAFETY: the proxy keeps its object alive.
    unsafe { id.class() }.ancestry().any(Class::is_of_blocks).then_some(id)
}

/// The proxy of a block, for an argument or a result that must be one.
pub fn from_value<'py>(
    value: &Bound<'py, PyAny>,
    signature: Option<&'static Signature>,
) -> PyResult<Bound<'py, PyAny>> {
    match signature {
        _ if id_of_block(value).is_some() => Ok(value.clone()),
        Some(signature) => create(value, signature),
        None if value.is_callable() => Err(PyTypeError::new_err(
            "the block's types are not recorded: pass objrt.block(types, function)",
        )),
        None => Err(mismatch("a block", value)),
    }
}

#[pyfunction]
pub fn make_block<'py>(types: &str, function: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    create(function, Signature::of_block(&c_string(types)?)?)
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
    Send { message: None, signature: Signature::of_block(types)?, start: None, is_raw: false }
        .to(block, arguments)
}

#[pyfunction]
pub fn declare_block(selector: &str, types: &str) -> PyResult<()> {
    Message::named(selector)?.declare_block(Signature::of_block(&c_string(types)?)?);
    Ok(())
}
