//! What a Rust caller expects of the C types: strings from literals, comparison, printing, errors.
//!
//! Handles are opaque, so safe code cannot change what they point at:
//!
//! ```compile_fail,E0624
//! fn read(object: objrt::capi::Object) { object.isa(); }
//! ```
//! ```compile_fail,E0616
//! fn read(class: objrt::capi::Class) { let _ = &class.unwrap().superclass; }
//! ```

use std::ffi::CStr;
use std::fmt::{self, Debug, Display, Formatter};

use super::{CText, Object, Text, aspect_error_t};
use crate::abi::{Class, Sel};

/// A literal as a `const char *` argument. For other strings there is [`Text::borrow`].
pub const fn text(literal: &'static CStr) -> CText {
    Some(Text::new(literal))
}

impl Text {
    /// The string, as a copy that lives for ever, since a handle cannot tell how long the original
    /// will. Equal strings share one copy. For text that differs every time, use `to_string`.
    pub fn as_c_str<'a>(self) -> &'a CStr {
        crate::model::lock().intern_c_str(self.c_str())
    }
}

/// As `sel_isEqual`.
impl PartialEq for Sel {
    fn eq(&self, other: &Sel) -> bool {
        self.canonical() == other.canonical()
    }
}

impl Eq for Sel {}

impl Debug for Sel {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "@selector({})", self.canonical().name())
    }
}

impl Debug for Class {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// The address alone, since the object may be gone.
impl Debug for Object {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        fmt::Pointer::fmt(self, f)
    }
}

impl Debug for Text {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.c_str().fmt(f)
    }
}

impl Default for aspect_error_t {
    fn default() -> Self {
        aspect_error_t { code: 0, message: [0; _] }
    }
}

impl Display for aspect_error_t {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let bytes = self.message.map(|byte| byte.to_ne_bytes()[0]);
        f.write_str(&CStr::from_bytes_until_nul(&bytes).unwrap_or_default().to_string_lossy())
    }
}

impl Debug for aspect_error_t {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "aspect error {}: {self}", self.code)
    }
}

impl std::error::Error for aspect_error_t {}
