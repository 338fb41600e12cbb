//! C strings: names and encodings, borrowed from whoever owns them.

use std::ffi::{CStr, c_char};
use std::fmt;
use std::ptr::NonNull;

/// A C string whose length has not been measured. It displays with control characters escaped.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(NonNull<c_char>);

// SAFETY: the string is never written to.
unsafe impl Send for Text {}
// SAFETY: as above.
unsafe impl Sync for Text {}

impl Text {
    pub const fn new(text: &'static CStr) -> Text {
        // SAFETY: the string lives for ever.
        unsafe { Text::borrow(text) }
    }

    /// # Safety
    /// `text` must outlive every use of the result.
    pub const unsafe fn borrow(text: &CStr) -> Text {
        Text(NonNull::new(text.as_ptr().cast_mut()).unwrap())
    }

    pub fn as_ptr(self) -> *const c_char {
        self.0.as_ptr()
    }

    pub fn as_c_str<'a>(self) -> &'a CStr {
        // SAFETY: a handle is valid while it is used.
        unsafe { CStr::from_ptr(self.as_ptr()) }
    }

    /// At most `limit` bytes, so that refusing a huge string takes no longer than that.
    pub fn start<'a>(self, limit: usize) -> &'a [u8] {
        // SAFETY: the slice ends before the string does.
        unsafe {
            std::slice::from_raw_parts(self.as_ptr().cast(), libc::strnlen(self.as_ptr(), limit))
        }
    }

    /// Zero for the empty string.
    pub fn first_byte(self) -> u8 {
        // SAFETY: a C string has at least its end.
        unsafe { self.0.cast().read() }
    }

    pub fn bytes<'a>(self) -> &'a [u8] {
        self.as_c_str().to_bytes()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        // SAFETY: both are C strings.
        self.0 == other.0 || unsafe { libc::strcmp(self.as_ptr(), other.as_ptr()) == 0 }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_c_str().to_string_lossy().chars().try_for_each(|c| match c {
            '"' | '\'' => write!(f, "{c}"),
            _ => write!(f, "{}", c.escape_debug()),
        })
    }
}
