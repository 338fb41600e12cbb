//! Refusals, the slot that keeps each thread's last one, and fatal reports.

use std::ffi::CString;
use std::fmt::{self, Display};
use std::io::Write;

use super::syscall::Descriptor;
use super::{KeptErrno, Thread};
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
    /// The text is empty if there is no memory for it, as may happen when reporting a failed
    /// allocation.
    #[cold]
    pub fn new(reason: impl Display) -> Error {
        let mut text = Fallible(String::new());
        Error(fmt::write(&mut text, format_args!("{reason}")).map_or("".into(), |()| text.0.into()))
    }

    /// Keeps the reason for `objrt_lastError`.
    #[cold]
    pub fn record(&self) {
        let mut bytes = Vec::new();
        let has_room = !self.0.is_empty() && bytes.try_reserve_exact(self.0.len() + 1).is_ok();
        let copy = has_room.then(|| {
            bytes.extend_from_slice(self.0.as_bytes());
            CString::new(bytes).unwrap_or_default().into()
        });
        Thread::current().last_error.replace(Some(copy.unwrap_or(c"no memory is left".into())));
    }
}

/// A string that gives an error when memory runs out, where a `String` would abort.
struct Fallible(String);

impl fmt::Write for Fallible {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.try_reserve(text.len()).map(|()| self.0.push_str(text)).map_err(|_| fmt::Error)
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

/// The reason for this thread's last refusal.
///
/// # Safety
/// The text must not be used after this thread's next refusal, or after the thread ends.
pub unsafe fn last_error() -> Option<Text> {
    // SAFETY: only the next refusal or the thread's end frees the string, and the caller stops
    // using it by then.
    Thread::current().last_error.borrow().as_deref().map(|text| unsafe { Text::borrow(text) })
}

/// Writes a line to stderr. A failure to write is ignored. It takes no lock, which a forked child
/// might find taken.
#[cold]
pub fn report(message: impl Display) {
    let _errno = KeptErrno::new();
    let _ = Descriptor(libc::STDERR_FILENO).write_all(format!("objrt: {message}\n").as_bytes());
}

#[cold]
pub fn fatal(message: impl Display) -> ! {
    report(message);
    std::process::abort()
}
