//! The message for an exception that nothing catches.

use super::callbacks::{self};
use crate::abi::Id;
use crate::foundation;
use crate::sys::fatal;

pub(super) fn describe(thrown: Id) -> String {
    let Some(object) = thrown else { return "uncaught exception: nil".into() };
    match foundation::current().values.describe_exception(object) {
        Some(description) => format!("uncaught exception {description}"),
        None => format!("uncaught exception: <{}: {object:p}>", object.class()),
    }
}

/// Calls the program's uncaught-exception handler, then reports the object and aborts.
pub(super) fn uncaught(object: Id) -> ! {
    callbacks::call_uncaught_handler(object);
    fatal(describe(object))
}
