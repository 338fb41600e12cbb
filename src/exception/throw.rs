//! `@throw`, with an object or as a rethrow inside a handler.

use super::propagate::propagate;
use super::thrown::Thrown;
use super::unwinder::_Unwind_RaiseException;
use super::{boxing, callbacks, catch, cxx};
use crate::abi::Id;

/// Does what `@throw` does. A bare `@throw` passes the value that its handler was given, which in
/// `@catch (...)` may stand for another language's exception.
pub fn throw(operand: Id) -> ! {
    if let Some(foreign) = catch::behind_stand_in(operand) {
        // SAFETY: only a running handler has the stand-in, so its exception has landed here.
        unsafe { catch::rethrow(foreign) }
    }
    let object = cxx::resolve_operand(operand);
    object.into_iter().for_each(boxing::rethrow_if_box);
    throw_object(callbacks::preprocess(object))
}

/// Throws the object in a new exception, without calling the preprocessor.
pub fn throw_object(object: Id) -> ! {
    // SAFETY: the exception is new, so nothing else can delete it.
    unsafe { propagate(Thrown::allocate(object), _Unwind_RaiseException) }
}
