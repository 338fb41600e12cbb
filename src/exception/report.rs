//! What is said of an exception that nothing catches.

use super::handlers::{self, is_kind_named};
use crate::abi::{Id, Object, Text};
use crate::dispatch::{find_method, send};
use crate::selector::{Selector, known};
use crate::sys::fatal;

/// Sends a message only if that cannot raise another exception for want of a method.
unsafe fn ask<R>(object: Object, selector: Selector) -> Option<R> {
    // SAFETY: the caller's promise.
    find_method(object.class(), selector).and_then(|_| unsafe { send(object, selector, ()) })
}

fn text(string: Object) -> Option<Text> {
    // SAFETY: that is the type of `UTF8String`.
    unsafe { ask(string, known::UTF8_STRING) }
}

pub(super) fn describe(thrown: Id) -> String {
    let Some(object) = thrown else { return "uncaught exception: nil".into() };
    let part = |name| {
        let getter = Selector::intern_static(Text::new(name));
        // SAFETY: an exception's name and reason are objects.
        is_kind_named(Text::new(c"NSException"), thrown).then(|| unsafe { ask(object, getter) })?
    };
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
