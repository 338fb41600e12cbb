//! Errors, and their crossing into and out of Objective-C exceptions.

use std::ffi::CString;
use std::fmt::{self, Debug, Display, Formatter};
use std::panic::{self, AssertUnwindSafe};
use std::thread::{self, ThreadId};

use super::object::Object;
use super::pool::autoreleasepool;
use super::value::string_in;
use crate::abi::Id;
use crate::dispatch::send_if_implemented;
use crate::exception::thrown::{object_of, retain_if_counted};
use crate::exception::{catch, cxx, intercept, objc_exception_throw};
use crate::selector::Selector;
use crate::{abi, factory, sys};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An exception, or the reason that something was refused.
///
/// A refusal is named `NSInvalidArgumentException`, a panic `RustPanic`, and a C++ exception
/// `CxxException`. When a closure returns an exception that its thread has caught, the same object
/// is thrown on. Any other error is thrown as a new `NSException`.
pub struct Error(Box<Details>);

struct Details {
    name: String,
    reason: String,
    thrown: Option<(Object, ThreadId)>,
}

// SAFETY: threads other than the one that caught the object only release it, which any may do.
unsafe impl Send for Details {}
// SAFETY: only the thread that caught the object is given it.
unsafe impl Sync for Details {}

/// Returns an [`Error`] made from a format.
macro_rules! refuse {
    ($($format:tt)+) => { return Err($crate::typed::Error::refusal(format!($($format)+))) };
}

pub(super) use refuse;

impl Error {
    pub fn new(name: impl Into<String>, reason: impl Display) -> Error {
        Error(Box::new(Details { name: name.into(), reason: reason.to_string(), thrown: None }))
    }

    pub(super) fn refusal(reason: impl Display) -> Error {
        Error::new("NSInvalidArgumentException", reason)
    }

    /// The exception's name; for another thrown object, that of its class.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The object that was thrown, if this thread caught one.
    pub fn exception(&self) -> Option<&Object> {
        let (object, catcher) = self.0.thrown.as_ref()?;
        (*catcher == thread::current().id()).then_some(object)
    }

    fn of_thrown(object: abi::Object) -> Error {
        let ask = |getter| {
            let mut text = None;
            intercept::catch_object(|| {
                // SAFETY: each of the getters below takes nothing and returns an object.
                let answer =
                    unsafe { send_if_implemented::<Id>(object, Selector::named(getter), ()) };
                if let Some(string) = answer.flatten() {
                    text = string_in(string).ok();
                }
            });
            text
        };
        let class = object.class().visible();
        let is_exception = class.ancestry().any(|it| it.name.bytes() == b"NSException");
        let (name, reason) = autoreleasepool(|| match is_exception {
            true => (ask(c"name"), ask(c"reason")),
            false => (None, ask(c"description")),
        });
        let mut error =
            Error::new(name.unwrap_or_else(|| class.to_string()), reason.unwrap_or_default());
        if let Some(reference) = retain_if_counted(object) {
            error.0.thrown = Some((Object::new(reference), thread::current().id()));
        }
        error
    }

    /// The object to throw, autoreleased.
    fn into_exception(self) -> Id {
        if let Some(object) = self.exception() {
            return object.clone().autorelease();
        }
        let text = |text: &str| CString::new(text.replace('\0', "\\0")).unwrap_or_default();
        factory::exception(&text(self.name()), &text(self.reason()))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name(), self.reason())
    }
}

impl Debug for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Makes an exception of Objective-C or C++ an `Err`. A panic or the end of the thread goes on.
pub(super) fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (mut work, mut outcome) = (Some(work), None);
    catch_into_error(&mut || outcome = work.take().map(|work| work()))?;
    outcome.expect("the work has returned")
}

fn catch_into_error(work: &mut dyn FnMut()) -> Result<()> {
    let Some(caught) = intercept::catch_any(work) else { return Ok(()) };
    if let Some(object) = caught.object() {
        return Err(Error::of_thrown(object));
    }
    if let Some((exception, _)) = catch::innermost() {
        if object_of(exception).is_some() {
            return Err(Error::new("nil", "nil was thrown"));
        }
        if cxx::library_of(exception).is_none() {
            // SAFETY: the exception has just been caught, and is not in flight.
            unsafe { catch::rethrow(exception) }
        }
    }
    Err(Error::new("CxxException", "a C++ exception was thrown"))
}

/// For a destructor, which has nobody to give an error to.
pub(super) fn report_exceptions(work: impl FnOnce()) {
    let outcome = catch(|| {
        work();
        Ok(())
    });
    if let Err(error) = outcome {
        sys::report(format_args!("ignored an exception from a release: {error}"));
    }
}

/// Like [`catch()`], and a panic is an `Err` too.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(|| catch(work))).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        let error = Error::new("RustPanic", text.unwrap_or("a panic with no message"));
        // A payload's own destructor may panic.
        std::mem::forget(panic::catch_unwind(AssertUnwindSafe(|| drop(payload))));
        Err(error)
    })
}

/// Drops a program's value for a C caller. The panic hook has reported any panic.
pub(super) fn drop_quietly<T>(value: T) {
    let _ = catch_panic(|| {
        drop(value);
        Ok(())
    });
}

/// Runs a program's closure for a caller that understands only Objective-C exceptions.
pub(super) fn throw_errors<T>(work: impl FnOnce() -> Result<T>) -> T {
    match catch_panic(work) {
        Ok(value) => value,
        // SAFETY: the pool keeps the exception alive.
        Err(error) => unsafe { objc_exception_throw(error.into_exception()) },
    }
}
