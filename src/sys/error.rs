//! Refusals, the slot that keeps each thread's last one, and fatal reports.

use std::borrow::Cow;
use std::ffi::{CStr, CString};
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

const USUAL_LENGTH: usize = 80;

impl Error {
    /// The text is empty if there is no memory for it, as may happen when reporting a failed
    /// allocation.
    #[cold]
    pub fn new(reason: impl Display) -> Error {
        let mut text = Fallible(String::new());
        // Most reasons then need one allocation. If this fails, so will the writing.
        let _ = text.0.try_reserve(USUAL_LENGTH);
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
        let text = copy.unwrap_or(c"no memory is left".into());
        Thread::current().last_error.replace(LastError::Text(text));
    }
}

/// Makes the reason for a refusal that is about a name.
pub type Explain = fn(Text) -> Error;

const NAME_ROOM: usize = 64;

#[derive(Default)]
pub(super) enum LastError {
    #[default]
    None,
    Text(Cow<'static, CStr>),
    /// Nobody has asked for it yet. The name ends in a zero.
    Unexplained(Explain, [u8; NAME_ROOM]),
}

/// For a look-up that programs expect to fail, and seldom ask about: it leaves the making of the
/// reason to whoever does.
#[inline(never)]
pub fn record_lazily(explain: Explain, name: Text) {
    let bytes = name.start(NAME_ROOM);
    if bytes.len() == NAME_ROOM {
        return explain(name).record();
    }
    let last = &Thread::current().last_error;
    let fill = |room: &mut [u8; NAME_ROOM]| {
        room[..bytes.len()].copy_from_slice(bytes);
        room[bytes.len()] = 0;
    };
    if let LastError::Unexplained(old, room) = &mut *last.borrow_mut() {
        *old = explain;
        return fill(room);
    }
    // The name may be the old text itself, so that goes only once the name is copied.
    let mut room = [0; NAME_ROOM];
    fill(&mut room);
    last.replace(LastError::Unexplained(explain, room));
}

/// The refusal of a null class. That is often what a failed look-up gave, so if this thread's last
/// refusal was one, its reason is kept.
#[cold]
pub fn null_class(what: &str) -> Error {
    let LastError::Unexplained(explain, name) = *Thread::current().last_error.borrow() else {
        return refusal!("the {what} is NULL");
    };
    // SAFETY: the name outlives the making of the reason.
    let earlier =
        explain(unsafe { Text::borrow(CStr::from_bytes_until_nul(&name).unwrap_or_default()) });
    refusal!("the {what} is NULL; at the last look-up, {earlier}")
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
    let last = &Thread::current().last_error;
    let (explain, name) = match &*last.borrow() {
        LastError::None => return None,
        // SAFETY: only the next refusal or the thread's end frees the string, and the caller stops
        // using it by then.
        LastError::Text(text) => return Some(unsafe { Text::borrow(text) }),
        &LastError::Unexplained(explain, name) => (explain, name),
    };
    // SAFETY: the name outlives the making of the reason, and the caller's promise is unchanged.
    unsafe {
        explain(Text::borrow(CStr::from_bytes_until_nul(&name).unwrap_or_default())).record();
        last_error()
    }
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
