//! The record that carries a thrown object, and how it is sent up the stack.
//!
//! The unwinder first searches for a handler and only then runs cleanups. So the record takes a
//! reference to the object when the search finds a handler that will say when it has ended. GCC's
//! handlers never do, and GCC's own runtime takes no reference either.

use std::cell::{Cell, OnceCell};
use std::ptr::NonNull;

use super::unwinder::*;
use super::{catch, cxx, handlers, report};
use crate::abi::{Id, Object};
use crate::dispatch::find_method;
use crate::memory::Strong;
use crate::selector::known;
use crate::sys::{self, fatal};

const CLASS: u64 = u64::from_be_bytes(*b"OBRTOBJC");

#[repr(C)]
pub(super) struct Thrown {
    header: Header,
    pub object: Id,
    reference: OnceCell<Option<Strong>>,
    /// Whether the last search ended in Objective-C or Objective-C++.
    pub is_expected: Cell<bool>,
}

/// A reference to an object, unless its class knows nothing of counting: the program may free
/// such an object inside the handler.
pub(super) fn hold(object: Object) -> Option<Strong> {
    find_method(object.class(), known::RETAIN).and_then(|_| Strong::retain(object))
}

impl Thrown {
    pub fn of<'a>(exception: Exception) -> Option<&'a Thrown> {
        // SAFETY: only `throw` uses that class.
        (exception.header().class == CLASS).then(|| unsafe { exception.0.cast().as_ref() })
    }

    pub fn keep_object(&self) {
        self.reference.get_or_init(|| self.object.and_then(hold));
    }

    pub fn is_keeping_object(&self) -> bool {
        self.reference.get().is_some()
    }

    unsafe extern "C-unwind" fn delete(_: Reason, exception: Exception) {
        // SAFETY: `throw` made the box, and an exception is deleted once.
        drop(unsafe { Box::from_raw(exception.0.cast::<Thrown>().as_ptr()) });
    }
}

/// What was thrown, unless the exception is another language's.
pub(super) fn object_of(exception: Exception) -> Option<Id> {
    Thrown::of(exception).map(|thrown| thrown.object).or_else(|| cxx::object_of(exception))
}

/// `@throw`. A bare one passes what its handler was given, which in `@catch (...)` need not be an
/// object.
pub fn throw(operand: Id) -> ! {
    if let Some(foreign) = catch::caught_as(operand) {
        rethrow(foreign);
    }
    throw_object(handlers::preprocess(cxx::resolve_operand(operand)))
}

pub(super) fn throw_object(object: Id) -> ! {
    let thrown = Box::new(Thrown {
        header: Header { class: CLASS, cleanup: Some(Thrown::delete), progress: [0; 2] },
        object,
        reference: OnceCell::new(),
        is_expected: Cell::new(false),
    });
    unwind(Exception(NonNull::from(Box::leak(thrown)).cast()), _Unwind_RaiseException)
}

/// Sends a caught exception on.
pub fn rethrow(exception: Exception) -> ! {
    catch::mark_rethrown(exception);
    unwind(exception, _Unwind_Resume_or_Rethrow)
}

fn unwind(exception: Exception, start: extern "C-unwind" fn(Exception) -> Reason) -> ! {
    if let Some(thrown) = Thrown::of(exception) {
        thrown.is_expected.set(false);
    }
    let departure = Departure(exception);
    start(exception);
    std::mem::forget(departure);
    let Some(object) = object_of(exception) else {
        cxx::terminate_with(exception);
        fatal("uncaught exception of another language")
    };
    report::uncaught(object)
}

/// Dropped as the first cleanup, once the search has found a handler. One that is written in
/// neither Objective-C nor C++ cannot look at the object, and Rust's aborts: so this is the last
/// chance to say what happened.
struct Departure(Exception);

impl Drop for Departure {
    fn drop(&mut self) {
        let Some(thrown) = Thrown::of(self.0).filter(|it| !it.is_expected.get()) else { return };
        if self.0.catcher().is_some_and(cxx::is_personality) {
            thrown.keep_object();
        } else {
            sys::report(report::describe(thrown.object));
        }
    }
}
