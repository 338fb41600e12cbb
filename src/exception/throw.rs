//! `@throw`, with an object or as a rethrow inside a handler.

use super::propagate::{Launch, launch, throw_from_caller};
use super::search::Registers;
use super::thrown::{Thrown, object_of};
use super::unwinder::_Unwind_RaiseException;
use super::{boxing, callbacks, catch, cxx};
use crate::abi::Id;
use crate::abi::c_names::id;

/// Throws any object, or nil, as `@throw` does. Every new exception passes through this function,
/// so a breakpoint on it stops at each.
#[allow(clippy::missing_safety_doc)] // The comment is the C header's.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_exception_throw(exception: id) -> ! {
    throw_from_caller!(launch_operand)
}

/// # Safety
/// The result must go to the stub.
unsafe extern "C-unwind" fn launch_operand(exception: id, caller: &Registers) -> Launch {
    // A bare `@throw` passes the value that its handler was given, which in `@catch (...)` may stand
    // for another language's exception.
    if let Some(foreign) = catch::behind_token(exception) {
        // SAFETY: only a running handler has the token, so its exception has landed here.
        return unsafe { catch::launch_again(foreign, caller) };
    }
    let object = cxx::resolve_operand(exception);
    if let Some(object) = object {
        boxing::rethrow_if_box(object);
    }
    // SAFETY: the result goes to the stub.
    unsafe { launch_object(callbacks::preprocess(object), caller) }
}

/// Sends on the exception of the innermost handler. Gives nothing if the thread is in none.
///
/// # Safety
/// That exception must not be in flight again already, and the result must go to the stub.
pub unsafe fn launch_innermost(caller: &Registers) -> Option<Launch> {
    let (exception, is_cxx) = catch::innermost()?;
    // SAFETY: the handler's exception has landed on this thread, and is not in flight.
    unsafe {
        match object_of(exception) {
            _ if !is_cxx => Some(catch::launch_again(exception, caller)),
            // The C++ library would not report the object if nothing caught it.
            Some(object) => Some(launch_object(object, caller)),
            None => {
                cxx::rethrow(exception);
                None
            }
        }
    }
}

/// Throws the object in a new exception, without calling the preprocessor.
#[unsafe(naked)]
pub extern "C-unwind" fn throw_object(object: Id) -> ! {
    throw_from_caller!(launch_object)
}

/// # Safety
/// The result must go to the stub.
unsafe extern "C-unwind" fn launch_object(object: Id, caller: &Registers) -> Launch {
    // SAFETY: the exception is new, so nothing else can delete it.
    unsafe { launch(Thrown::allocate(object), _Unwind_RaiseException, caller) }
}
