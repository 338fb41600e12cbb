//! What is said of an exception that nothing catches.

use super::handlers::{self, is_kind_named};
use crate::abi::{Id, Object, Text};
use crate::dispatch::{find_method, send};
use crate::selector::{Selector, known};
use crate::sys::fatal;

/// Sends a message only if that cannot raise another exception for want of a method.
unsafe fn ask<R>(object: Object, selector: Selector) -> Option<R> {
    find_method(object.class(), selector)?;
    // SAFETY: the caller gives the method's result type.
    unsafe { send(object, selector, ()) }
}

fn text(string: Object) -> Option<Text> {
    // SAFETY: that is the type of `UTF8String`.
    unsafe { ask(string, known::UTF8_STRING) }
}

pub(super) fn describe(thrown: Id) -> String {
    let Some(object) = thrown else { return "uncaught exception: nil".into() };
    let exception = thrown.filter(|_| is_kind_named(Text::new(c"NSException"), thrown));
    // SAFETY: an exception's name and reason are objects.
    let part = |name| unsafe { ask(exception?, Selector::intern_static(Text::new(name))) };
    match (part(c"name").and_then(text), part(c"reason").and_then(text)) {
        (Some(name), Some(reason)) => format!("uncaught exception {name}: {reason}"),
        (Some(name), None) => format!("uncaught exception {name}"),
        _ => format!("uncaught exception: <{}: {object:p}>", object.class()),
    }
}

pub(super) fn uncaught(object: Id) -> ! {
    handlers::tell_uncaught(object);
    fatal(describe(object))
}
