//! A call from Python of a method or a block, made through an invocation.

use std::sync::atomic::Ordering::Relaxed;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::buffer::{Buffer, read_word, write_word};
use crate::decode::{Retained, decode};
use crate::encode::{Destination, Encoder, Out};
use crate::interpreter::{self, imported};
use crate::message::{Family, Message};
use crate::object::{self, Arrivals, Proxy};
use crate::pointer::{Pointer, Pointers};
use crate::runtime::*;
use crate::types::{Kind, Signature, Type};
use crate::{class, error, guard, required_block};

pub struct Send {
    /// Nothing for a block.
    pub message: Option<&'static Message>,
    pub signature: &'static Signature,
    /// Where the search starts, for a send to `super`.
    pub start: Option<Class>,
    /// What to call in place of a search.
    pub imp: Option<Imp>,
    /// A string or a number that is returned stays a proxy.
    pub is_raw: bool,
}

impl Send {
    pub fn new(message: &'static Message, signature: &'static Signature) -> Send {
        Send { message: Some(message), signature, start: None, imp: None, is_raw: false }
    }

    fn name(&self) -> &str {
        self.message.map_or("the block", |message| &message.name)
    }

    /// How many arguments come before those that Python gives.
    fn hidden(&self) -> usize {
        1 + usize::from(self.message.is_some())
    }

    /// As in PyObjC, None for an `out` or an `error:` argument asks for its value beside the result.
    fn returned_out(&self, index: usize, ty: &Type) -> Option<&'static Type> {
        let Kind::Pointer(pointee) = &ty.kind else { return None };
        let is_error = pointee.ty.is_object() && self.message?.takes_error_at(index);
        (is_error || pointee.is_out && pointee.ty.size > 0).then_some(pointee.ty)
    }

    /// The arguments, one after another.
    fn encode(
        &self,
        encoder: &mut Encoder,
        receiver: &Bound<PyAny>,
        arguments: &Bound<PyTuple>,
    ) -> PyResult<Buffer> {
        let types = &self.signature.arguments[self.hidden()..];
        if arguments.len() != types.len() {
            let (wanted, given) = (types.len(), arguments.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let reason = format!("{} takes {wanted} argument{plural}, not {given}", self.name());
            return Err(PyTypeError::new_err(reason));
        }
        if self.message.is_some_and(|it| it.sequel.get().is_some()) {
            let check = imported!(arguments.py(), "_unretained", "check")?;
            interpreter::call(check, (self.name(), arguments))?;
        }
        let mut values = Buffer::zeroed(types.iter().map(|ty| ty.size).sum())?;
        let mut rest = &mut *values;
        for (index, (ty, value)) in types.iter().zip(arguments.iter_borrowed()).enumerate() {
            let bytes;
            (bytes, rest) = rest.split_at_mut(ty.size);
            if value.is_none()
                && let Some(out) = self.returned_out(index, ty)
            {
                write_word(
                    bytes,
                    encoder.out(out, Buffer::zeroed(out.size)?.into(), Destination::Result),
                );
                continue;
            }
            if value.is_none()
                && let (Kind::Block(_), Some(message)) = (&ty.kind, self.message)
            {
                required_block::check(receiver, self.start, self.imp, message, index)?;
            }
            if matches!(ty.kind, Kind::Block(None)) {
                encoder.block_signature = self.message.and_then(Message::block_signature);
            }
            let outcome = match self.message.and_then(|it| it.roles.as_ref()) {
                Some(roles) => encoder.encode_in_role(roles, index, ty, arguments, bytes),
                None => encoder.encode(ty, &value, bytes),
            };
            outcome.map_err(|error| {
                error::locate(
                    value.py(),
                    error,
                    format!("argument {} of {}", index + 1, self.name()),
                )
            })?;
        }
        Ok(values)
    }

    /// Gives false if there is no memory. May throw.
    ///
    /// # Safety
    /// The target must be alive, the values must be the encoded arguments, and the result must have
    /// the size of its type.
    unsafe fn invoke(&self, target: Id, mut values: &[u8], result: &mut [u8]) -> bool {
        // SAFETY: the invocation has the callee's signature, and is given a value for each argument.
        unsafe {
            let invocation = objrt_invocationCreate(Some(self.signature.object));
            let Some(_owner) = invocation.map(|it| Strong::adopt(it)) else { return false };
            objrt_invocationSetArgument(invocation, 0, (&raw const target).cast());
            if let Some(message) = self.message {
                objrt_invocationSetArgument(invocation, 1, (&raw const message.selector).cast());
            }
            for (index, ty) in self.signature.arguments.iter().enumerate().skip(self.hidden()) {
                objrt_invocationSetArgument(invocation, index as _, values.as_ptr().cast());
                values = &values[ty.size..];
            }
            let was_sent = match (self.imp, self.start) {
                (Some(_), _) => objrt_invocationInvokeUsingIMP(invocation, self.imp),
                (_, Some(_)) => objrt_invocationInvokeSuper(invocation, self.start),
                _ => objrt_invocationInvoke(invocation),
            };
            objrt_invocationGetReturnValue(invocation, result.as_mut_ptr().cast());
            was_sent != 0
        }
    }

    pub fn to<'py>(
        &self,
        receiver: &Bound<'py, PyAny>,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, proxy, ty) = (receiver.py(), receiver.cast::<Proxy>().ok(), self.signature.result);
        let family = self.message.and_then(|message| message.family(ty, proxy.is_none()));
        let mut encoder = Encoder::default();
        let values = self.encode(&mut encoder, receiver, arguments)?;
        if let Some(prelude) = self.message.and_then(|message| message.prelude.get()) {
            interpreter::call(prelude.bind(py), (receiver, arguments))?;
        }
        let (mut result, mut retained) = (Buffer::zeroed(ty.size)?, Retained::default());
        let target = match proxy {
            Some(proxy) if family == Some(Family::Init) => {
                proxy.get().give_to_init(py, self.name())?
            }
            Some(proxy) => proxy.get().id()?,
            None => class::require(receiver)?.id(),
        };
        let outs = &mut encoder.outs;
        // A pointer may be into something that the method autoreleased.
        let gives_pointer = ty.has_pointer() || outs.iter().any(|it| it.ty.has_pointer());
        let mut pooled = Vec::new();
        // SAFETY: the receiver's proxy and the encoder keep the target and the arguments alive. The
        // callee leaves valid values, and the caller of a method in a family owns its result.
        let was_sent = guard::run(py, || unsafe {
            let mut invoke = || self.invoke(target, &values, &mut result);
            let was_sent = if gives_pointer { keeping_pool(&mut pooled, invoke) } else { invoke() };
            match family.and(Id::at(read_word(&result))) {
                Some(object) => retained.adopt(Strong::adopt(object)),
                None => retained.add(ty, &mut result),
            }
            for Out { ty, memory, .. } in outs.iter_mut() {
                memory.chunks_mut(ty.size).for_each(|value| retained.add(ty, value));
            }
            was_sent
        })?;
        if !was_sent {
            return Err(PyMemoryError::new_err(last_error()));
        }

        let object = Id::at(read_word(&result)).filter(|_| ty.is_object());
        let value = match object.and_then(|object| retained.take_object(object)) {
            Some(object) if family == Some(Family::Alloc) => object::adopt_allocated(py, object)?,
            Some(object) => {
                if let Some(proxy) = proxy.filter(|it| it.get().needs_init() && object.id() == target)
                    // SAFETY: the result is alive. It may be a new object at the old address.
                    && class::of_type(&proxy.get_type()) == Some(unsafe { target.class() })
                {
                    object::restore(proxy, target);
                }
                object::adopt_as(py, object, self.is_raw)?
            }
            None => match self.message.and_then(|message| message.as_truth(ty, &result)) {
                Some(truth) => truth.into_bound_py_any(py)?,
                // SAFETY: what the result points at is retained.
                None => unsafe { decode(py, ty, &result, &mut Arrivals::default()) }?,
            },
        };
        if let Some(sequel) = self.message.and_then(|message| message.sequel.get()) {
            interpreter::call(sequel.bind(py), (receiver, arguments, &value))?;
        }
        if encoder.outs.is_empty() && !gives_pointer {
            return Ok(value);
        }
        let mut pointers = Pointers::default();
        pointers.add(&value);
        if let (Ok(pointer), "bytes" | "mutableBytes") = (value.cast::<Pointer>(), self.name()) {
            pointer.get().is_to_bytes.store(true, Relaxed);
        }
        let value = match encoder.outs.is_empty() {
            true => value,
            // SAFETY: what the outs point at is retained.
            false => unsafe { deliver(value, ty, &encoder.outs, &mut pointers) }?,
        };
        // An initializer may have given another object in its receiver's place.
        let owner = if family == Some(Family::Init) { &value } else { receiver };
        let pooled = pooled.into_iter().map(|it| object::adopt_as(py, it, true).map(Bound::unbind));
        let owners =
            [Ok(owner.clone().unbind())].into_iter().chain(pooled).collect::<PyResult<_>>()?;
        pointers.tie(|| encoder.into_owners(py, owners))?;
        Ok(value)
    }
}

/// Puts what the callee left in each out-parameter where it was asked for.
///
/// # Safety
/// The outs must hold valid values.
unsafe fn deliver<'py>(
    result: Bound<'py, PyAny>,
    ty: &Type,
    outs: &[Out],
    pointers: &mut Pointers<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = result.py();
    let mut results = if matches!(ty.kind, Kind::Void) { vec![] } else { vec![result.clone()] };
    for Out { ty, memory, destination } in outs {
        for (index, bytes) in memory.chunks(ty.size).enumerate() {
            // SAFETY: the value is valid.
            let value = unsafe { decode(py, ty, bytes, &mut Arrivals::default()) }?;
            pointers.add(&value);
            match destination {
                Destination::Ref(reference) => reference.setattr(py, "value", value)?,
                Destination::List(list) if index < list.bind(py).len() => {
                    list.bind(py).set_item(index, value)?
                }
                Destination::List(_) => {}
                Destination::Result => results.push(value),
            }
        }
    }
    if results.len() > 1 {
        PyTuple::new(py, results)?.into_bound_py_any(py)
    } else {
        Ok(results.pop().unwrap_or(result))
    }
}
