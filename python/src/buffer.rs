//! Memory for C values.

use std::ops::{Deref, DerefMut};
use std::slice;

use pyo3::exceptions::PyMemoryError;
use pyo3::ffi;
use pyo3::prelude::*;
use smallvec::SmallVec;

/// Bytes that are aligned for any scalar.
#[derive(Default)]
pub struct Buffer {
    chunks: SmallVec<[u128; 4]>,
    size: usize,
}

impl Buffer {
    #[inline(always)]
    pub fn zeroed(size: usize) -> PyResult<Buffer> {
        if size <= size_of::<[u128; 4]>() {
            return Ok(Buffer { chunks: SmallVec::from_buf([0; 4]), size });
        }
        let (mut chunks, count) = (SmallVec::new(), size.div_ceil(size_of::<u128>()));
        chunks.try_reserve_exact(count).map_err(|_| PyMemoryError::new_err(()))?;
        chunks.resize(count, 0);
        Ok(Buffer { chunks, size })
    }

    /// A copy with a zero after it, whose address stays the same.
    pub fn terminated(bytes: &[u8]) -> PyResult<Box<Buffer>> {
        let mut buffer = Box::new(Buffer::zeroed(bytes.len() + 1)?);
        buffer[..bytes.len()].copy_from_slice(bytes);
        Ok(buffer)
    }

    pub fn address(&mut self) -> usize {
        self.chunks.as_mut_ptr().expose_provenance()
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the chunks have at least that many bytes.
        unsafe { slice::from_raw_parts(self.chunks.as_ptr().cast(), self.size) }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: the chunks have at least that many bytes, and any bytes are a chunk.
        unsafe { slice::from_raw_parts_mut(self.chunks.as_mut_ptr().cast(), self.size) }
    }
}

pub fn read_word(bytes: &[u8]) -> usize {
    bytes.first_chunk().map_or(0, |&word| usize::from_ne_bytes(word))
}

pub fn write_word(bytes: &mut [u8], word: usize) {
    bytes[..size_of::<usize>()].copy_from_slice(&word.to_ne_bytes());
}

/// An integer of up to 16 bytes.
pub fn read_bits(bytes: &[u8]) -> u128 {
    match bytes.len() {
        8 => read_word(bytes) as u128,
        _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    }
}

/// The memory of a `bytes`, an `array` or a ctypes value, which stays in place while this lives.
/// PyO3's own buffers refuse those of ctypes.
pub struct View(Box<ffi::Py_buffer>);

// SAFETY: Python lets any thread use and release a buffer.
unsafe impl Send for View {}

impl View {
    /// Nothing if the value has no buffer.
    pub fn of(value: &Bound<PyAny>) -> PyResult<Option<View>> {
        // SAFETY: the thread is attached, and the call fills in the struct or fails.
        unsafe {
            if ffi::PyObject_CheckBuffer(value.as_ptr()) == 0 {
                return Ok(None);
            }
            let mut view = Box::new(ffi::Py_buffer::new());
            match ffi::PyObject_GetBuffer(value.as_ptr(), &mut *view, ffi::PyBUF_SIMPLE) {
                0 => Ok(Some(View(view))),
                _ => Err(PyErr::fetch(value.py())),
            }
        }
    }

    pub fn size(&self) -> usize {
        self.0.len.cast_unsigned()
    }

    pub fn is_read_only(&self) -> bool {
        self.0.readonly != 0
    }

    pub fn address(&self) -> usize {
        self.0.buf.expose_provenance()
    }

    pub fn terminated_copy(&self) -> PyResult<Box<Buffer>> {
        match self.size() {
            0 => Buffer::terminated(&[]),
            // SAFETY: a simple buffer is that many contiguous bytes, and no Python code runs.
            size => Buffer::terminated(unsafe { slice::from_raw_parts(self.0.buf.cast(), size) }),
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // SAFETY: the buffer was filled in, and is released once.
        Python::try_attach(|_| unsafe { ffi::PyBuffer_Release(&mut *self.0) });
    }
}
