//! `@throw`, with an object or as a rethrow inside a handler.

use super::propagate::propagate;
use super::thrown::{Thrown, object_of};
use super::unwinder::_Unwind_RaiseException;
use super::{boxing, callbacks, catch, cxx};
use crate::abi::Id;
use crate::abi::c_names::id;

/// Throws any object, or nil, as `@throw` does. Every new exception passes through this function,
/// so a breakpoint on it stops at each.
#[allow(clippy::missing_safety_doc)] // The comment is the C header's.
#[inline(never)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_exception_throw(exception: id) -> ! {
    // A bare `@throw` passes the value that its handler was given, which in `@catch (...)` may stand
    // for another language's exception.
    if let Some(foreign) = catch::behind_token(exception) {
        // SAFETY: only a running handler has the token, so its exception has landed here.
        unsafe { catch::rethrow(foreign) }
    }
    let object = cxx::resolve_operand(exception);
    if let Some(object) = object {
        boxing::rethrow_if_box(object);
    }
    throw_object(callbacks::preprocess(object))
}

/// Sends on the exception of the innermost handler. Returns if the thread is in none.
///
/// # Safety
/// That exception must not be in flight again already.
pub unsafe fn rethrow_innermost() {
    let Some((exception, is_cxx)) = catch::innermost() else { return };
    // SAFETY: the handler's exception has landed on this thread, and is not in flight.
    unsafe {
        match object_of(exception) {
            _ if !is_cxx => catch::rethrow(exception),
            // The C++ library would not report the object if nothing caught it.
            Some(object) => throw_object(object),
            None => cxx::rethrow(exception),
        }
    }
}

/// Throws the object in a new exception, without calling the preprocessor.
pub fn throw_object(object: Id) -> ! {
    // SAFETY: the exception is new, so nothing else can delete it.
    unsafe { propagate(Thrown::allocate(object), _Unwind_RaiseException) }
}
