//! C strings: names and encodings, borrowed from whoever owns them.

use std::ffi::{CStr, c_char};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ptr::NonNull;

/// A C string whose length has not been measured. It displays with control characters escaped.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(NonNull<c_char>);

// SAFETY: the string is never written to.
unsafe impl Send for Text {}
// SAFETY: threads only read the string.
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

    pub(crate) fn c_str(&self) -> &CStr {
        // SAFETY: the string is valid while its handle is in use, which the borrow ensures.
        unsafe { CStr::from_ptr(self.as_ptr()) }
    }

    /// # Safety
    /// The string must never be freed.
    pub(crate) unsafe fn into_static(self) -> &'static CStr {
        // SAFETY: it is a C string, and lives for ever.
        unsafe { CStr::from_ptr(self.as_ptr()) }
    }

    /// At most `limit` bytes, so that refusing a huge string takes no longer than that.
    pub(crate) fn start(&self, limit: usize) -> &[u8] {
        // SAFETY: the slice ends before the string does.
        unsafe {
            std::slice::from_raw_parts(self.as_ptr().cast(), libc::strnlen(self.as_ptr(), limit))
        }
    }

    /// Zero for the empty string.
    pub(crate) fn first_byte(self) -> u8 {
        // SAFETY: a C string has at least its end.
        unsafe { self.0.cast().read() }
    }

    /// The bytes one by one, for a reader that stops long before the end.
    #[inline]
    pub(crate) fn unmeasured(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let byte = Some(self.first_byte()).filter(|&byte| byte != 0)?;
            // SAFETY: that byte was not the string's end, so another follows it.
            self.0 = unsafe { self.0.add(1) };
            Some(byte)
        })
    }

    pub fn bytes(&self) -> &[u8] {
        self.c_str().to_bytes()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        // SAFETY: both are C strings.
        self.0 == other.0 || unsafe { libc::strcmp(self.as_ptr(), other.as_ptr()) == 0 }
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = self.c_str().to_string_lossy();
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'\\') {
            return f.write_str(&text);
        }
        text.chars().try_for_each(|c| match c {
            '"' | '\'' => write!(f, "{c}"),
            _ => write!(f, "{}", c.escape_debug()),
        })
    }
}
