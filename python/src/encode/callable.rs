//! Python callables as C code. Encoding one makes a block, and running that encodes its result, so
//! this is a part of the encoder.

use std::ffi::c_void;
use std::ptr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use smallvec::SmallVec;

use super::{hand_over, mismatch};
use crate::buffer::Buffer;
use crate::decode::decode;
use crate::holder::{self, Descriptor};
use crate::interpreter;
use crate::message::{Family, Message};
use crate::object::{self, Arrivals, Proxy};
use crate::runtime::*;
use crate::table::Table;
use crate::types::{Kind, Signature, Type};
use crate::{error, guard, thread};

/// References to the objects of a call, for while it waits for the GIL. Its caller may count on
/// the call being brief, or on another thread's reference.
pub struct Waiting(SmallVec<[Strong; 4]>);

impl Waiting {
    /// `first` is the index of the first argument to keep.
    ///
    /// # Safety
    /// The invocation must hold a call of that signature, which has just begun.
    #[inline(always)]
    pub unsafe fn new(invocation: Option<Id>, signature: &Signature, first: usize) -> Waiting {
        let mut kept = SmallVec::new();
        for (index, ty) in signature.arguments.iter().enumerate().skip(first) {
            // A block on the stack would be copied, and its caller keeps it anyway.
            if index == 0 || matches!(ty.kind, Kind::Object) {
                let mut object: Option<Id> = None;
                // SAFETY: the argument is an object, which is alive as the call begins.
                unsafe {
                    objrt_invocationGetArgument(invocation, index as _, (&raw mut object).cast());
                    if let Some(reference) = object.and_then(|it| Strong::retain(it)) {
                        kept.push(reference);
                    }
                }
            }
        }
        Waiting(kept)
    }
}

/// # Safety
/// The invocation must have an argument of that type at the index, and what it points at must be alive.
#[inline(always)]
unsafe fn argument<'py>(
    py: Python<'py>,
    invocation: Option<Id>,
    index: usize,
    ty: &Type,
    arrivals: &mut Arrivals,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the word or the buffer has room for the argument, which is alive.
    unsafe {
        let Some(word) = ty.word else {
            let mut bytes = Buffer::zeroed(ty.size)?;
            objrt_invocationGetArgument(invocation, index as _, bytes.as_mut_ptr().cast());
            return decode(py, ty, &bytes, arrivals);
        };
        let mut bits = 0;
        objrt_invocationGetArgument(invocation, index as _, (&raw mut bits).cast());
        word.decode_number(py, bits)
            .map_or_else(|| object::wrap(py, Id::at(bits as usize), arrivals), Ok)
    }
}

/// Calls the function with an invocation's arguments, and sets its result. A method is not given its
/// selector, nor a block itself.
///
/// # Safety
/// The invocation must hold a call of that signature.
pub unsafe fn answer(
    invocation: Option<Id>,
    signature: &Signature,
    function: &Bound<PyAny>,
    message: Option<(&Message, Option<Family>)>,
    waiting: Waiting,
) -> PyResult<()> {
    let (py, family) = (function.py(), message.and_then(|it| it.1));
    let mut arrivals = Arrivals::default();
    let call = || {
        let (hidden, mut arguments) = (usize::from(message.is_some()), SmallVec::<[_; 4]>::new());
        for (index, ty) in signature.arguments.iter().enumerate().filter(|it| it.0 != hidden) {
            // SAFETY: the argument has that type, and the caller keeps it alive.
            arguments.push(unsafe { argument(py, invocation, index, ty, &mut arrivals) }?);
        }
        // Their proxies have the objects now.
        drop(waiting.0);
        let result = interpreter::call_with(function, &PyTuple::new(py, arguments)?)?;
        if let Some(bits) = signature.result.word.and_then(|it| it.encode_number(&result)) {
            // SAFETY: the word starts with a value of the result's type.
            unsafe { objrt_invocationSetReturnValue(invocation, (&raw const bits).cast()) };
            return Ok(());
        }
        let bytes = hand_over(signature.result, &result, family.is_some()).map_err(|error| {
            let name = message.map_or("the block", |it| &it.0.name);
            error::locate(py, error, format!("the result of {name}"))
        })?;
        // SAFETY: the bytes are a value of the result's type.
        unsafe { objrt_invocationSetReturnValue(invocation, bytes.as_ptr().cast()) };
        Ok(())
    };
    let outcome = call();
    arrivals.end(py);
    outcome
}

type Function = Py<PyAny>;

unsafe extern "C-unwind" fn run_block(invocation: Option<Id>, signature: *mut c_void) {
    // SAFETY: the context is the signature of the invocation, whose first argument is a block that
    // `block_of` made. Its caller keeps that alive only until the call begins.
    unsafe {
        let mut block: Option<Id> = None;
        objrt_invocationGetArgument(invocation, 0, (&raw mut block).cast());
        let Some(function) = block.map(|block| holder::value_of::<Function>(block)) else { return };
        let signature = &*signature.cast();
        let waiting = Waiting::new(invocation, signature, 0);
        guard::callback(|py| {
            answer(invocation, signature, &function.bind(py).clone(), None, waiting)
        });
    }
    thread::pthread_testcancel();
}

pub fn block_of<'py>(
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
            let descriptor = Box::leak(Box::new(Descriptor::of_function(types)));
            KINDS.offer(signature.object, (descriptor, imp as usize))
        }
    };
    // SAFETY: the code and the descriptor have the same types.
    let block = unsafe {
        descriptor.block(ptr::with_exposed_provenance(invoke), function.clone().unbind())
    };
    object::adopt(function.py(), block?)
}

pub fn id_of_block(value: &Bound<PyAny>) -> Option<Id> {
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
        Some(signature) => block_of(value, signature),
        None if value.is_callable() => Err(PyTypeError::new_err(
            "the block's types are not recorded: pass objrt.block(types, function)",
        )),
        None => Err(mismatch("a block", value)),
    }
}
