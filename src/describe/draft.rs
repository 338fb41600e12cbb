//! A description in the making. It goes straight into the caller's buffer, so it needs no memory.

use std::fmt;
use std::mem::MaybeUninit;

use crate::sys::KeptErrno;

pub struct Draft<'a> {
    buffer: &'a mut [MaybeUninit<u8>],
    /// Less than `length` once the text has been cut.
    written: usize,
    length: usize,
}

impl Draft<'_> {
    /// That of the whole text so far.
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn add(&mut self, text: &str) {
        if self.written == self.length {
            let room = self.buffer.len().saturating_sub(self.written + 1);
            let part = &text.as_bytes()[..text.floor_char_boundary(room)];
            self.buffer[self.written..][..part.len()].write_copy_of_slice(part);
            self.written += part.len();
        }
        self.length += text.len();
    }
}

impl fmt::Write for Draft<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add(text);
        Ok(())
    }
}

/// Fills the buffer as `snprintf` does, but cuts no character in two. Gives the whole text's length.
pub fn fill(
    buffer: &mut [MaybeUninit<u8>],
    write: impl FnOnce(&mut Draft) -> fmt::Result,
) -> usize {
    let _errno = KeptErrno::new();
    let mut draft = Draft { buffer, written: 0, length: 0 };
    // Writing to a draft cannot fail.
    let _ = write(&mut draft);
    if let Some(end) = draft.buffer.get_mut(draft.written) {
        end.write(0);
    }
    draft.length
}

/// The first kilobyte of the text.
pub fn text(write: impl FnOnce(&mut Draft) -> fmt::Result) -> String {
    let mut buffer = [MaybeUninit::uninit(); 1024];
    let mut draft = Draft { buffer: &mut buffer, written: 0, length: 0 };
    let _ = write(&mut draft);
    // SAFETY: that many bytes have been written.
    String::from_utf8_lossy(unsafe { draft.buffer[..draft.written].assume_init_ref() }).into()
}
