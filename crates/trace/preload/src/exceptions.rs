//! `--exceptions`: a report of each throw, from the runtime's exception preprocessor.

use std::ffi::{CStr, c_void};
use std::fmt::Write;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::{mem, ptr};

use objrt_trace_session::{Escaped, Kind};

use crate::backtrace::Backtrace;
use crate::runtime::*;
use crate::startup;
use crate::thread::{SavedErrno, untraced};
use crate::{events, lifetime};

type Preprocessor = unsafe extern "C-unwind" fn(Option<Id>) -> Option<Id>;
type Setter = unsafe extern "C-unwind" fn(Option<Preprocessor>) -> Preprocessor;

/// The most of a name or a reason that is shown.
const MAX_BYTES: usize = 2048;

/// The addresses of the runtime's own preprocessor and of the one that the program has chosen. They
/// are zero while ours is not installed.
static DEFAULT: AtomicUsize = AtomicUsize::new(0);
static PROGRAMS: AtomicUsize = AtomicUsize::new(0);

fn set_in_runtime(new: Option<Preprocessor>) -> Preprocessor {
    // SAFETY: the runtime's function has this type.
    unsafe {
        mem::transmute::<*mut c_void, Setter>(startup::next(c"objc_setExceptionPreprocessor"))(new)
    }
}

pub fn watch() {
    // The program may have chained a preprocessor of its own to that of an earlier session.
    if DEFAULT.load(Acquire) == 0 {
        PROGRAMS.store(set_in_runtime(None) as usize, Release);
        DEFAULT.store(set_in_runtime(Some(report_throw)) as usize, Release);
    }
}

/// A preprocessor that the program has installed since then stays, and may call ours.
pub fn stop_watching() {
    let default @ 1.. = DEFAULT.swap(0, AcqRel) else { return };
    // SAFETY: only preprocessors are stored.
    let old = unsafe { mem::transmute::<usize, Preprocessor>(PROGRAMS.load(Acquire)) };
    let replaced = set_in_runtime(Some(old));
    if replaced as usize != report_throw as Preprocessor as usize {
        set_in_runtime(Some(replaced));
        DEFAULT.store(default, Release);
    }
}

/// Keeps a program's own preprocessor from taking the place of ours.
///
/// # Safety
/// The function must accept any object.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objc_setExceptionPreprocessor(
    new: Option<Preprocessor>,
) -> Preprocessor {
    let default @ 1.. = DEFAULT.load(Acquire) else { return set_in_runtime(new) };
    let old = PROGRAMS.swap(new.map_or(default, |it| it as usize), AcqRel);
    // SAFETY: only preprocessors are stored.
    unsafe { mem::transmute::<usize, Preprocessor>(old) }
}

unsafe extern "C-unwind" fn report_throw(object: Option<Id>) -> Option<Id> {
    // SAFETY: only preprocessors are stored, and one is before this is installed.
    let thrown = unsafe { mem::transmute::<usize, Preprocessor>(PROGRAMS.load(Acquire))(object) };
    let _errno = SavedErrno::new();
    if let Some(tracer) = lifetime::visit().filter(|it| it.settings.shows_exceptions) {
        untraced(|| {
            let text = format!("throws {}\n{}", describe(thrown), Backtrace::capture().lines());
            events::report(&tracer, Kind::Report, b"", &text);
        });
    }
    thrown
}

/// The class, and an `NSException`'s name and reason or a string's text.
fn describe(thrown: Option<Id>) -> String {
    // SAFETY: what is thrown is an object or nil.
    let Some(class) = (unsafe { object_getClass(thrown) }) else { return "nil".into() };
    let is_kind_of = |name| class.ancestry().any(|it| it.name() == name);
    let getters: &[&CStr] = match () {
        _ if is_kind_of(c"NSException") => &[c"name", c"reason"],
        _ if is_kind_of(c"NSString") => &[c"self"],
        _ => &[],
    };
    let mut text = Escaped(class.name().to_bytes()).to_string();
    for getter in getters {
        in_pool(|| {
            // SAFETY: each getter gives a string or nil, and `UTF8String` then a C string or null.
            let part = unsafe {
                bytes(send(send(thrown, getter, ptr::null()), c"UTF8String", ptr::null()))
            };
            if !part.is_empty() {
                let _ = write!(text, ": {}", Escaped(&part[..part.len().min(MAX_BYTES)]));
            }
        });
    }
    text
}
