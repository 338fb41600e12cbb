//! The exceptions that the runtime itself raises.

use std::ffi::{CStr, CString};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::throw::objc_exception_throw;
use crate::factory;
use crate::sys::{Error, fatal};

pub const INVALID_ARGUMENT: &CStr = c"NSInvalidArgumentException";

static HAS_COMPILED_CODE: AtomicBool = AtomicBool::new(false);

/// A loader calls this for each image: from then on, there is code that can catch.
pub fn enable() {
    HAS_COMPILED_CODE.store(true, Relaxed);
}

pub fn has_compiled_code() -> bool {
    HAS_COMPILED_CODE.load(Relaxed)
}

/// Throws an `NSException`. The reason is also recorded for `objrt_lastError`.
#[cold]
pub fn raise(name: &CStr, reason: Error) -> ! {
    let text = CString::new(reason.0.as_bytes()).unwrap_or_default();
    let exception = factory::exception(name, &text);
    if exception.is_none() {
        fatal(format_args!("{}: {reason}", name.to_string_lossy()));
    }
    reason.record();
    // SAFETY: the exception has just been made.
    unsafe { objc_exception_throw(exception) }
}

/// Reports the misuse of a method that can return having changed nothing. C cannot catch, so a
/// process with no compiled Objective-C is only given the reason.
pub fn misuse(reason: Error) {
    if has_compiled_code() {
        raise(INVALID_ARGUMENT, reason);
    }
    reason.record();
}
