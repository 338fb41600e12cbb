//! The handlers that a thread is in, for code that reports when a handler begins and ends.
//!
//! An exception is deleted when the last handler that has it ends, unless it was rethrown.

use std::cell::RefCell;

use super::propagate::{Launch, launch, throw_from_caller};
use super::search::Registers;
use super::thrown::{Thrown, object_of};
use super::unwinder::{_Unwind_Resume_or_Rethrow, Exception};
use super::{cxx, report};
use crate::abi::{Id, Object};
use crate::sys::{Result, Thread, refuse};

#[derive(Clone, Copy)]
struct Handler {
    exception: Exception,
    has_rethrown: bool,
    /// The C++ library was told of the handler, and so is the one to end the exception.
    is_cxx: bool,
}

/// A thread's handlers, with the innermost last.
#[derive(Default)]
pub struct ActiveHandlers(RefCell<Vec<Handler>>);

impl ActiveHandlers {
    pub fn clear(&self) {
        self.0.take();
    }
}

fn active() -> &'static RefCell<Vec<Handler>> {
    &Thread::current().locals.handlers.0
}

pub(super) fn set_rethrown(exception: Exception, has_rethrown: bool) {
    for handler in active().borrow_mut().iter_mut().filter(|it| it.exception == exception) {
        handler.has_rethrown = has_rethrown;
    }
}

/// Starts a handler, and returns the thrown object. Another language's exception has no object, so
/// the exception's own address is returned as a token. Beside C++, the handler is one of that
/// language's too, in which `throw;` works.
///
/// # Safety
/// The exception must have landed in the calling frame, and `end` takes over deleting it. A
/// token may only be passed to `throw`, and only before the handler ends.
pub unsafe fn begin(exception: Exception, is_beside_cxx: bool) -> Id {
    set_rethrown(exception, false);
    if let Some(thrown) = Thrown::of(&exception) {
        thrown.end_flight();
    }
    // SAFETY: the exception has landed in the calling frame.
    let is_cxx = is_beside_cxx && unsafe { cxx::begin_handler(exception) };
    active().borrow_mut().push(Handler { exception, has_rethrown: false, is_cxx });
    // SAFETY: a token only reaches `throw`, which recognizes it by its address.
    object_of(exception).unwrap_or_else(|| unsafe { Object::from_ptr(exception.as_ptr()) })
}

/// The exception for which `operand` is a token, if it is one.
pub(super) fn behind_token(operand: Id) -> Option<Exception> {
    let address = operand?.address();
    active().borrow().iter().map(|it| it.exception).rfind(|it| it.address() == address)
}

/// The exception of the innermost handler, and whether the C++ library was told of that handler.
pub fn innermost() -> Option<(Exception, bool)> {
    active().borrow().last().map(|handler| (handler.exception, handler.is_cxx))
}

/// Ends the innermost handler.
///
/// # Safety
/// That handler must not use its exception or the thrown object again.
pub unsafe fn end() -> Result<()> {
    let Some(Handler { exception, has_rethrown, is_cxx }) = active().borrow_mut().pop() else {
        refuse!("this thread is not handling an exception");
    };
    if is_cxx {
        // SAFETY: `begin` began this handler in the C++ library, and those inside it have ended.
        unsafe { cxx::end_handler(exception) };
        return Ok(());
    }
    if has_rethrown || active().borrow().iter().any(|outer| outer.exception == exception) {
        return Ok(());
    }
    if exception.is_forced() {
        // SAFETY: the exception landed in the handler that just ended, and was not rethrown.
        unsafe { rethrow(exception) }
    }
    // SAFETY: the exception was not rethrown, and the last handler that had it has ended.
    unsafe { cxx::delete(exception) };
    Ok(())
}

/// Sends a caught exception on to the next handler.
///
/// # Safety
/// The exception must have landed on this thread, and must not be in flight again already.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn rethrow(exception: Exception) -> ! {
    throw_from_caller!(launch_again)
}

/// # Safety
/// The exception must be one that [`rethrow`] takes, and the result must go to the stub.
pub unsafe extern "C-unwind" fn launch_again(exception: Exception, caller: &Registers) -> Launch {
    set_rethrown(exception, true);
    // SAFETY: the exception is not in flight, and its handlers will now end without deleting it.
    unsafe { launch(exception, _Unwind_Resume_or_Rethrow, caller) }
}

/// Ends the process, as if the exception that is being handled had not been caught.
pub fn terminate() -> ! {
    match innermost().map(|(exception, _)| exception).or_else(cxx::caught).and_then(object_of) {
        Some(object) => report::uncaught(object),
        None => {
            report::write("objc_terminate was called");
            report::terminate(None)
        }
    }
}
