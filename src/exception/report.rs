//! The message for an exception that nothing catches.

use super::callbacks::{self, is_kind_named};
use crate::abi::{Id, Object, Text};
use crate::dispatch::{find_method, send};
use crate::selector::{Selector, known};
use crate::sys::fatal;

/// Sends a message only if the object has the method, so that no second exception is raised.
///
/// # Safety
/// The method must take no arguments and return an `Option<R>`.
unsafe fn ask<R>(object: Object, selector: Selector) -> Option<R> {
    find_method(object.class(), selector)?;
    // SAFETY: the caller guarantees that the method takes nothing and returns an `Option<R>`.
    unsafe { send(object, selector, ()) }
}

/// Returns "name: reason" for an `NSException`, or only the name if it has no reason.
fn name_and_reason(object: Object) -> Option<String> {
    if !is_kind_named(Text::new(c"NSException"), Some(object)) {
        return None;
    }
    // SAFETY: `name` and `reason` return string objects, and `UTF8String` returns a C string.
    let [name, reason] = [c"name", c"reason"].map(|getter| unsafe {
        let string: Object = ask(object, Selector::intern_static(Text::new(getter)))?;
        ask::<Text>(string, known::UTF8_STRING)
    });
    let name = name?;
    Some(reason.map_or_else(|| name.to_string(), |reason| format!("{name}: {reason}")))
}

pub(super) fn describe(thrown: Id) -> String {
    let Some(object) = thrown else { return "uncaught exception: nil".into() };
    match name_and_reason(object) {
        Some(description) => format!("uncaught exception {description}"),
        None => format!("uncaught exception: <{}: {object:p}>", object.class()),
    }
}

/// Calls the program's uncaught-exception handler, then reports the object and aborts.
pub(super) fn uncaught(object: Id) -> ! {
    callbacks::call_uncaught_handler(object);
    fatal(describe(object))
}
