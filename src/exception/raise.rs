//! The exceptions that the runtime itself raises.

use std::ffi::{CStr, CString};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::throw;
use crate::abi::{Id, Object, Text};
use crate::dispatch::{find_method, send};
use crate::model::registry;
use crate::seam;
use crate::selector::Selector;
use crate::sys::{Error, fatal};

pub const INVALID_ARGUMENT: &CStr = c"NSInvalidArgumentException";

static HAS_COMPILED_CODE: AtomicBool = AtomicBool::new(false);

/// A loader calls this for each image: from then on, there is code that can catch.
pub fn enable() {
    HAS_COMPILED_CODE.store(true, Relaxed);
}

/// A class method of the program's own class of that name if it has one, else of the built-in.
fn factory(built_in: &'static seam::BuiltIn, name: &'static CStr) -> (Object, Selector) {
    let selector = Selector::intern_static(Text::new(name));
    let own = registry::find(built_in.class().name)
        .filter(|class| find_method(class.metaclass(), selector).is_some());
    (own.unwrap_or(built_in.class()).into(), selector)
}

fn string(text: &CStr) -> Id {
    let (class, selector) = factory(&seam::NS_STRING, c"stringWithUTF8String:");
    // SAFETY: that is the method's type.
    unsafe { send(class, selector, (text.as_ptr(),)) }
}

/// Throws an `NSException`. The reason is also kept for `objrt_lastError`.
#[cold]
pub fn raise(name: &CStr, reason: Error) -> ! {
    let (class, selector) = factory(&seam::NS_EXCEPTION, c"exceptionWithName:reason:userInfo:");
    let text = CString::new(reason.0.as_bytes()).unwrap_or_default();
    // SAFETY: that is the method's type.
    let exception: Id =
        unsafe { send(class, selector, (string(name), string(&text), None::<Object>)) };
    if exception.is_none() {
        fatal(format_args!("{}: {reason}", name.to_string_lossy()));
    }
    reason.record();
    throw(exception)
}

/// Reports the misuse of a method that can return having changed nothing. C cannot catch, so a
/// process with no compiled Objective-C is only given the reason.
pub fn misuse(reason: Error) {
    if HAS_COMPILED_CODE.load(Relaxed) {
        raise(INVALID_ARGUMENT, reason);
    }
    reason.record();
}
