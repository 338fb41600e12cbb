//! An object's own description, for a debugger's `po`.

use std::ffi::CString;

use super::string::to_c_string;
use crate::abi::{Id, Object, Text};
use crate::describe;
use crate::dispatch::send_if_implemented;
use crate::exception::intercept::catch_object;
use crate::memory::pool;
use crate::model::registry;
use crate::selector::{Selector, known};
use crate::sys::{KeptErrno, peek};

/// Whether the address can be sent a message. A debugger may pass any number.
fn is_object(object: Object) -> bool {
    let is_class = |address| registry::inspect_at(address, |_| ()).is_some();
    let has_class_at = |address| peek::word(address).is_some_and(is_class);
    // A class that one object has to itself is not registered, but its superclass is.
    let is_own_class = |class: usize| has_class_at(class.wrapping_add(size_of::<usize>()));
    object.is_tagged()
        || is_class(object.address())
        || peek::word(object.address()).is_some_and(|isa| is_class(isa) || is_own_class(isa))
}

fn ask(object: Object) -> Option<Vec<u8>> {
    // SAFETY: both descriptions are string objects, and `UTF8String` returns a C string.
    unsafe {
        let string = send_if_implemented::<Id>(object, Selector::named(c"debugDescription"), ())
            .or_else(|| send_if_implemented(object, known::DESCRIPTION, ()))??;
        let text = send_if_implemented::<Option<Text>>(string, known::UTF8_STRING, ())??;
        Some(text.bytes().into())
    }
}

/// The stopped program is left as it was: with nothing new in its pool, and no exception.
pub fn description(object: Id) -> CString {
    let _errno = KeptErrno::new();
    let mut text = None;
    if let Some(object) = object.filter(|&object| is_object(object)) {
        let pool = pool::push();
        drop(catch_object(|| text = ask(object)));
        // SAFETY: the token is from this thread, and has not been popped.
        unsafe { pool::pop(pool) };
    }
    let address = object.map_or(0, Object::address);
    to_c_string(
        text.unwrap_or_else(|| describe::text(|out| describe::write_object(out, address)).into()),
    )
}
