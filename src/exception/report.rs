//! The message for an exception that nothing catches.

use std::fmt::Display;
use std::process;

use super::{backtrace, callbacks, cxx};
use crate::abi::{ClassFlags, Id, Object, Text};
use crate::dispatch::send_if_implemented;
use crate::model::registry;
use crate::selector::{Selector, known};
use crate::sys;

/// Sends only messages that have methods, so that no other exception is raised.
fn name_and_reason(thrown: Object) -> Option<String> {
    if !callbacks::is_kind_named(Text::new(c"NSException"), Some(thrown)) {
        return None;
    }
    // SAFETY: `name` and `reason` return string objects, and `UTF8String` returns a C string.
    let [name, reason] = [c"name", c"reason"].map(|getter| unsafe {
        let string = send_if_implemented::<Id>(thrown, Selector::named(getter), ())??;
        send_if_implemented::<Option<Text>>(string, known::UTF8_STRING, ())?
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

/// Writes the message, and then the stack.
pub(super) fn write(message: impl Display) {
    sys::report(message);
    for line in backtrace::lines() {
        sys::report(line);
    }
}

/// Calls the program's uncaught-exception handler, reports the object and aborts.
pub(super) fn uncaught(object: Id) -> ! {
    let class = registry::find(Text::new(c"NSException"));
    // GNUstep Base's `NSException` installs a handler that never returns.
    if class.is_some_and(|class| !class.is(ClassFlags::BUILT_IN)) {
        write(describe(object));
        callbacks::call_uncaught_handler(object);
    } else {
        callbacks::call_uncaught_handler(object);
        write(describe(object));
    }
    terminate(Some(object))
}

/// Aborts, unless a C++ terminate handler ends the process first.
pub(super) fn terminate(thrown: Option<Id>) -> ! {
    cxx::run_terminate_handler(thrown);
    process::abort()
}
