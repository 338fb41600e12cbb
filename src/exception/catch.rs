//! The handlers that a thread is in, as clang's Objective-C reports them.
//!
//! An exception is deleted when the last handler that has it ends, unless it was sent on.

use std::cell::RefCell;

use super::throw::object_of;
use super::unwinder::{_Unwind_DeleteException, Exception};
use super::{cxx, report, rethrow};
use crate::abi::{Id, Object};
use crate::sys::{Result, Thread, fatal, refuse};

#[derive(Clone, Copy)]
struct Handler {
    exception: Exception,
    has_rethrown: bool,
}

/// Innermost last.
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

fn set_rethrown(exception: Exception, has_rethrown: bool) {
    for handler in active().borrow_mut().iter_mut().filter(|it| it.exception == exception) {
        handler.has_rethrown = has_rethrown;
    }
}

pub(super) fn mark_rethrown(exception: Exception) {
    set_rethrown(exception, true);
}

/// Gives the object. Only `@catch (...)` gets another language's exception, and can do nothing
/// with the result but throw it: so the exception's own address stands in.
pub fn begin(exception: Exception) -> Id {
    set_rethrown(exception, false);
    active().borrow_mut().push(Handler { exception, has_rethrown: false });
    // SAFETY: `caught_as` knows a stand-in before anything takes it for an object.
    object_of(exception).unwrap_or_else(|| unsafe { Object::from_ptr(exception.0.as_ptr()) })
}

/// The exception for which `operand` stands in.
pub(super) fn caught_as(operand: Id) -> Option<Exception> {
    let address = operand?.address();
    active().borrow().iter().map(|it| it.exception).rfind(|it| it.address() == address)
}

pub fn end() -> Result<()> {
    let Some(Handler { exception, has_rethrown }) = active().borrow_mut().pop() else {
        refuse!("this thread is not handling an exception");
    };
    if has_rethrown || active().borrow().iter().any(|outer| outer.exception == exception) {
        return Ok(());
    }
    if exception.is_forced() {
        rethrow(exception);
    }
    delete(exception);
    Ok(())
}

pub(super) fn delete(exception: Exception) {
    if !cxx::swallow(exception) {
        // SAFETY: no handler has the exception any more.
        unsafe { _Unwind_DeleteException(exception) }
    }
}

/// Ends the process, as if the exception that is being handled had not been caught.
pub fn terminate() -> ! {
    let innermost = active().borrow().last().copied();
    match innermost.map(|handler| handler.exception).or_else(cxx::caught).and_then(object_of) {
        Some(object) => report::uncaught(object),
        None => fatal("objc_terminate was called"),
    }
}
