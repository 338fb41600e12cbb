//! Refusals, the slot that keeps each thread's last one, and fatal reports.

use std::ffi::CString;
use std::fmt::{self, Display};
use std::io::Write;

use super::Thread;
use crate::abi::Text;

/// Why a call changed nothing.
#[derive(Debug)]
pub struct Error(pub Box<str>);

pub type Result<T> = std::result::Result<T, Error>;

/// Makes an [`Error`] from a format.
macro_rules! refusal {
    ($($format:tt)+) => { $crate::sys::Error::new(format_args!($($format)+)) };
}

/// Returns an [`Error`] made from a format.
macro_rules! refuse {
    ($($format:tt)+) => { return Err($crate::sys::refusal!($($format)+).into()) };
}

pub(crate) use {refusal, refuse};

impl Error {
    #[cold]
    pub fn new(reason: impl Display) -> Error {
        Error(reason.to_string().into())
    }

    /// Keeps the reason for `objrt_lastError`.
    #[cold]
    pub fn record(&self) {
        Thread::current().last_error.replace(CString::new(self.0.as_bytes()).ok());
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub trait OrRecord<T> {
    /// The value; or, having recorded the reason, nothing.
    fn or_record(self) -> Option<T>;
}

impl<T> OrRecord<T> for Result<T> {
    #[inline]
    fn or_record(self) -> Option<T> {
        self.map_err(|error| error.record()).ok()
    }
}

/// Valid until this thread's next refusal.
pub fn last_error() -> Option<Text> {
    // SAFETY: the string stays in its slot until then.
    Thread::current().last_error.borrow().as_deref().map(|text| unsafe { Text::borrow(text) })
}

/// Writes a line to stderr. If that fails, there is nobody left to tell.
#[cold]
pub fn report(message: impl Display) {
    let _ = std::io::stderr().write_all(format!("objrt: {message}\n").as_bytes());
}

#[cold]
pub fn fatal(message: impl Display) -> ! {
    report(message);
    std::process::abort()
}
