//! The types at a place where a macro is used, as the compiler recorded them.

#![allow(non_camel_case_types, reason = "they are C types")]

use std::ffi::{CString, c_long, c_uint, c_void};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{ptr, slice};

use crate::abi::Text;
use crate::abi::c_names::SEL;
use crate::encoding;
use crate::invocation::Signature;
use crate::selector::Selector;
use crate::sys::{Result, refusal, refuse};

/// cbindgen:ignore
type CText = Option<Text>;

/// In a site's flags: an ordinary send, a method or an access.
#[allow(dead_code, reason = "it is for the header")]
pub const OBJRT_PLAIN: c_uint = 0;
/// In a site's flags: a send to `super`.
pub const OBJRT_SUPER: c_uint = 1;
/// In a site's flags: there may be more arguments than colons.
pub const OBJRT_VARIADIC: c_uint = 2;
/// In a site's flags: there is no result, whatever the first type is.
pub const OBJRT_VOID: c_uint = 4;
/// In a site's flags: its file is compiled with ARC.
pub const OBJRT_ARC: c_uint = 8;
/// The index that stands for the result of a hooked call.
pub const OBJRT_RESULT: c_long = -1;
/// The method takes over a reference to its receiver.
pub const OBJRT_CONSUMES_SELF: c_uint = 1;
/// The method gives its caller a reference to its result.
pub const OBJRT_RETURNS_OWNED: c_uint = 2;

/// A declared struct or union.
#[repr(C)]
pub struct objrt_record_t {
    /// `{` or `(` and then its name; or, if it lists no fields, its whole encoding.
    pub text: CText,
    pub fields: *const objrt_field_t,
    pub count: usize,
}

/// A type, with the size and the alignment that the compiler gives it.
#[repr(C)]
pub struct objrt_type_t {
    /// Its encoding. The record, if there is one, takes the place of the `?` in `?` or `^?`.
    pub code: CText,
    pub record: *const objrt_record_t,
    pub size: usize,
    pub alignment: usize,
}

/// A field of a declared struct or union.
#[repr(C)]
pub struct objrt_field_t {
    pub element: objrt_type_t,
    pub size: usize,
    pub is_array: bool,
}

/// One use of a macro. The runtime fills in the first three, atomically.
#[repr(C)]
pub struct objrt_site_t {
    pub selector: SEL,
    /// The relative of `objc_msgSend` that suits the result.
    pub send: *mut c_void,
    pub signature: *mut c_void,
    /// The result's, and then each argument's.
    pub types: *const objrt_type_t,
    pub argument_count: c_uint,
    pub flags: c_uint,
}

impl objrt_type_t {
    /// Only an outermost pointer shows its record, since a struct may point at itself.
    ///
    /// # Safety
    /// The record must be null, or as `OBJRT_STRUCT` makes it.
    unsafe fn encode(&self, text: &mut Vec<u8>, is_outermost: bool) {
        let code = self.code.as_ref().map_or(&b"?"[..], Text::bytes);
        // SAFETY: the record is null or valid.
        let record = unsafe { self.record.as_ref() }.filter(|_| code == b"?" || is_outermost);
        let (Some(record), Some(pointer)) = (record, code.strip_suffix(b"?")) else {
            return text.extend(code);
        };
        text.extend(pointer);
        let written = record.text.as_ref().map_or(&[][..], Text::bytes);
        let Some((&opener, name)) = written.split_first().filter(|_| record.count > 0) else {
            return text.extend(written);
        };
        // The name may have a keyword or a namespace before it.
        text.push(opener);
        text.extend(name.rsplit(|byte| b" :".contains(byte)).next().unwrap_or_default());
        text.push(b'=');
        // SAFETY: a record has that many fields.
        for field in unsafe { slice::from_raw_parts(record.fields, record.count) } {
            if field.is_array {
                text.extend(format!("[{}", field.size / field.element.size.max(1)).bytes());
            }
            // SAFETY: the macro made the field's record too.
            unsafe { field.element.encode(text, false) };
            text.extend(field.is_array.then_some(b']'));
        }
        text.push(if opener == b'(' { b')' } else { b'}' });
    }
}

#[derive(Clone, Copy)]
pub struct Site(*mut objrt_site_t);

impl Site {
    /// # Safety
    /// The site must be null, or one that a macro made and that outlives the handle.
    pub unsafe fn new(site: *const objrt_site_t) -> Option<Site> {
        (!site.is_null()).then_some(Site(site.cast_mut()))
    }

    pub fn is(self, flag: c_uint) -> bool {
        // SAFETY: the site is valid, and its flags never change.
        unsafe { (*self.0).flags & flag != 0 }
    }

    /// The types, as those of a method.
    #[inline]
    pub fn signature(self) -> Result<&'static Signature> {
        // SAFETY: the word is only used atomically.
        let kept = unsafe { AtomicPtr::from_ptr(&raw mut (*self.0).signature) };
        // SAFETY: only a signature is stored there, and those live for ever.
        if let Some(signature) = unsafe { kept.load(Acquire).cast::<Signature>().as_ref() } {
            return Ok(signature);
        }
        let signature = self.make_signature()?;
        kept.store(ptr::from_ref(signature).cast_mut().cast(), Release);
        Ok(signature)
    }

    #[cold]
    fn make_signature(self) -> Result<&'static Signature> {
        // SAFETY: the site has a type for the result and for each argument.
        let types = unsafe {
            slice::from_raw_parts((*self.0).types, 1 + (*self.0).argument_count as usize)
        };
        let mut text = Vec::new();
        for (index, ty) in types.iter().enumerate() {
            if index == 0 && self.is(OBJRT_VOID) {
                text.push(b'v');
            } else {
                let start = text.len();
                // SAFETY: a macro made the type.
                unsafe { ty.encode(&mut text, true) };
                require_layout(&text[start..], ty)?;
            }
            if index == 0 {
                text.extend(b"@:");
            }
        }
        let text = CString::new(text).unwrap_or_default();
        // SAFETY: the signature has its own copy of the text.
        Signature::intern(unsafe { Text::borrow(&text) })
    }

    /// A thread that sees the selector sees the function too.
    pub(super) fn publish(self, selector: Option<Selector>, send: *mut c_void) {
        // SAFETY: both words are only used atomically, and a selector is a pointer.
        unsafe {
            AtomicPtr::from_ptr(&raw mut (*self.0).send).store(send, Release);
            AtomicPtr::from_ptr((&raw mut (*self.0).selector).cast::<*mut c_void>())
                .store(std::mem::transmute::<SEL, *mut c_void>(selector.map(Into::into)), Release);
        }
    }
}

/// An encoding shows neither packing nor alignment, and one that was written by hand may be wrong.
fn require_layout(text: &[u8], ty: &objrt_type_t) -> Result<()> {
    let shown = text.escape_ascii();
    let (parsed, length) =
        encoding::parse_type(text).map_err(|error| refusal!("{error}, in \"{shown}\""))?;
    if (length, parsed.size, parsed.align) != (text.len(), ty.size, ty.alignment) {
        refuse!(
            "\"{shown}\" does not describe a type of {} bytes that is aligned to {}",
            ty.size,
            ty.alignment
        );
    }
    Ok(())
}
