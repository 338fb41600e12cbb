//! Collects the text of an event's values, which the runtime writes.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::ptr;

use crate::runtime::{NSGetSizeAndAlignment, objrt_describeValue};

/// Past this, the values of an event are left out.
const MAX_TEXT: usize = 4096;

#[derive(Default)]
pub struct Printer {
    pub text: Vec<u8>,
    /// By the address of the encoding.
    parameters: BTreeMap<usize, Parameter>,
}

#[derive(Clone, Copy)]
struct Parameter {
    encoding: &'static CStr,
    size: usize,
}

impl Parameter {
    fn new(encoding: &'static CStr) -> Parameter {
        // An array that is passed is a pointer.
        let code = encoding.to_bytes().iter().find(|byte| !byte.is_ascii_alphabetic());
        let encoding = if code == Some(&b'[') { c"^v" } else { encoding };
        let mut size = 0;
        // SAFETY: the encoding is a C string.
        unsafe { NSGetSizeAndAlignment(encoding.as_ptr(), &mut size, ptr::null_mut()) };
        Parameter { encoding, size }
    }
}

impl Printer {
    /// Adds the value that `fetch` copies out.
    ///
    /// # Safety
    /// `encoding` must be a C string that lives for ever.
    pub unsafe fn print(&mut self, encoding: *const c_char, fetch: impl FnOnce(*mut u8)) {
        if self.text.len() >= MAX_TEXT {
            return self.text.extend(b"...");
        }
        // SAFETY: the caller's `encoding` is a C string that is never freed.
        let measure = || Parameter::new(unsafe { CStr::from_ptr(encoding) });
        let Parameter { encoding, size } =
            *self.parameters.entry(encoding.addr()).or_insert_with(measure);
        // The runtime reads a value on the stack with no system call.
        let (mut on_stack, mut on_heap) = ([0; 128], Vec::new());
        let value = on_stack.get_mut(..size).unwrap_or_else(|| {
            on_heap.resize(size, 0);
            &mut on_heap
        });
        fetch(value.as_mut_ptr());
        self.append(encoding, value);
    }

    fn append(&mut self, encoding: &CStr, value: &[u8]) {
        loop {
            let room = self.text.spare_capacity_mut();
            let (start, size) = (room.as_mut_ptr().cast(), room.len());
            // SAFETY: the encoding is a C string, and the room has that size.
            let length =
                unsafe { objrt_describeValue(encoding.as_ptr(), value.as_ptr(), start, size) };
            if length < size {
                // SAFETY: the whole text fitted, so that many bytes were written.
                return unsafe { self.text.set_len(self.text.len() + length) };
            }
            self.text.reserve(length + 1);
        }
    }
}
