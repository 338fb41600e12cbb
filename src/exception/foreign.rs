//! Another language's exception, or a thread's exit, held for a caller that must not be unwound.
//!
//! While it is held, it is in no handler and no C++ library counts it, so it belongs to no thread.

use std::ffi::{c_char, c_int};

use super::intercept::catch_any;
use super::thrown::{object_of, retain_if_counted};
use super::unwinder::Exception;
use super::{catch, cxx, what};
use crate::abi::Id;
use crate::memory::Strong;

/// Rust aborts if any code but its own deletes a panic.
const RUST_CLASSES: [u64; 2] =
    [u64::from_be_bytes(*b"MOZ\0RUST"), u64::from_le_bytes(*b"MOZ\0RUST")];

pub struct Held(pub Exception);

fn count_uncaught(exception: Exception, change: c_int) {
    if let Some(library) = cxx::library_of(exception) {
        library.count_uncaught(change);
    }
}

/// The object that `work` throws, with a reference for the caller if its class counts them.
#[inline(always)]
pub fn try_any(work: impl FnOnce()) -> Result<Id, Held> {
    let Some(caught) = catch_any(work) else { return Ok(None) };
    if let Some(object) = object_of(caught.exception()) {
        return Ok(object.and_then(retain_if_counted).map(Strong::into_raw).or(object));
    }
    let exception = caught.keep();
    count_uncaught(exception, -1);
    Err(Held(exception))
}

impl Held {
    /// The mangled name of a C++ exception's type, and its `what()`. Each may be null.
    pub fn type_and_reason(&self) -> [*const c_char; 2] {
        let Some((value, ty)) = cxx::typed_value(self.0) else { return [std::ptr::null(); 2] };
        // SAFETY: the exception keeps its value, which has that type.
        unsafe { [what::name_of(ty), what::of(value, ty)] }
    }

    /// # Safety
    /// A thread's exit must be sent on by that thread.
    pub unsafe fn rethrow(self) -> ! {
        count_uncaught(self.0, 1);
        // SAFETY: the exception has landed, and is now counted as one of this thread's.
        unsafe { catch::rethrow(self.0) }
    }

    pub fn delete(self) {
        if !self.0.is_forced() && !RUST_CLASSES.contains(&self.0.header().class) {
            count_uncaught(self.0, 1);
            // SAFETY: no handler has the exception, which is now counted as one of this thread's.
            unsafe { cxx::delete(self.0) }
        }
    }
}
