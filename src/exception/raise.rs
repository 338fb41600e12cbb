//! The exceptions that the runtime itself raises.

use std::ffi::CStr;

use crate::sys::{Error, fatal};

pub const INVALID_ARGUMENT: &CStr = c"NSInvalidArgumentException";

/// Ends the process with a report.
pub fn raise(name: &CStr, reason: Error) -> ! {
    fatal(format_args!("{}: {reason}", name.to_string_lossy()))
}

/// Reports the misuse of a method that can return having changed nothing.
pub fn misuse(reason: Error) {
    reason.record();
}
