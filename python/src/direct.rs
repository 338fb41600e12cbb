//! The common send, whose values are a few words: a call of `objc_msgSend` with no invocation.
//!
//! Both CPUs fill their integer and their floating-point registers apart, and a method ignores those
//! that it does not take. So one function type serves for every such method.

use std::mem;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyTuple};

use crate::message::{REGISTERS, Route};
use crate::object::{self, Proxy};
use crate::runtime::*;
use crate::word::Word;
use crate::{class, guard};

type Callee<R> = unsafe extern "C-unwind" fn(Id, Sel, u64, u64, u64, u64, f64, f64, f64, f64) -> R;

#[inline(always)]
fn usable(value: &Bound<PyAny>) -> Option<Id> {
    value
        .cast::<Proxy>()
        .map_or_else(|_| class::of_type(value).map(Class::id), |it| it.get().usable())
}

/// Gives nothing, having done nothing, if the send needs an invocation or is to be refused.
#[inline(always)]
pub fn send<'py>(
    route: &Route,
    receiver: &Bound<'py, PyAny>,
    arguments: &Bound<'py, PyTuple>,
) -> Option<PyResult<Bound<'py, PyAny>>> {
    let (py, plan) = (receiver.py(), route.direct.as_ref()?);
    let (mut integers, mut doubles) = ([0; REGISTERS], [0.0; REGISTERS]);
    let (mut next_integer, mut next_double) = (integers.iter_mut(), doubles.iter_mut());
    if arguments.len() != plan.arguments.len() {
        return None;
    }
    for (index, &word) in plan.arguments.iter().enumerate() {
        let value = arguments.get_borrowed_item(index).ok()?;
        match word {
            Word::Double => *next_double.next()? = f64::from_bits(word.encode_number(&value)?),
            Word::Object if value.is_none() => _ = next_integer.next(),
            Word::Object => *next_integer.next()? = usable(&value)?.address() as u64,
            _ => *next_integer.next()? = word.encode_number(&value)?,
        }
    }
    let (target, selector) = (usable(receiver)?, route.message.selector);
    let ([a, b, c, d], [e, f, g, h]) = (integers, doubles);
    let send = objc_msgSend as unsafe extern "C-unwind" fn();
    // SAFETY: the method takes these registers and returns in that one. Its receiver and its
    // arguments have proxies, and the caller of a method in a family owns its result.
    let outcome = guard::run(
        py,
        #[inline(always)]
        || unsafe {
            if plan.result == Word::Double {
                let send = mem::transmute::<unsafe extern "C-unwind" fn(), Callee<f64>>(send);
                return (send(target, selector, a, b, c, d, e, f, g, h).to_bits(), None);
            }
            let send = mem::transmute::<unsafe extern "C-unwind" fn(), Callee<u64>>(send);
            let bits = send(target, selector, a, b, c, d, e, f, g, h);
            let object = Id::at(bits as usize).filter(|_| plan.result == Word::Object);
            (
                bits,
                object.and_then(|it| {
                    if plan.is_owned { Some(Strong::adopt(it)) } else { Strong::retain(it) }
                }),
            )
        },
    );
    let (bits, object) = match outcome {
        Ok(result) => result,
        Err(error) => return Some(Err(error)),
    };
    Some(match plan.result.decode_number(py, bits) {
        Some(_) if plan.may_be_truth && bits as u8 <= 1 => {
            Ok(PyBool::new(py, bits as u8 == 1).to_owned().into_any())
        }
        Some(number) => Ok(number),
        // SAFETY: the result is retained, or else is an object that lives without that.
        None => unsafe { object::wrap_result(py, Id::at(bits as usize), object) },
    })
}
