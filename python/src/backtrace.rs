//! The names of a thread's callers.

use std::ffi::{CStr, c_void};
use std::{mem, ptr};

use crate::runtime::*;

const MAX_FRAMES: usize = 1024;

fn locate(address: *const c_void) -> libc::Dl_info {
    // SAFETY: any address may be asked about, and zeros are a valid result.
    unsafe {
        let mut found = mem::zeroed();
        libc::dladdr(address, &mut found);
        found
    }
}

fn method_at(address: *const c_void) -> Option<String> {
    let mut name = [0u8; 1024];
    // SAFETY: any address may be asked about, and the buffer has that size.
    let length = unsafe { objrt_describeAddress(address, name.as_mut_ptr().cast(), name.len()) };
    (length > 0).then_some(CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy().into())
}

/// An exported function, or else an image and an offset for `addr2line`. Nothing for the code of the
/// runtime, the tracer, the interpreter and this module.
fn function_at(address: *const c_void, ours: &[*mut c_void]) -> Option<String> {
    let found = locate(address);
    // SAFETY: each name is null, or belongs to an image that has a frame on this stack.
    let (symbol, path) = unsafe { (text(found.dli_sname), text(found.dli_fname)) };
    let path = path.to_string_lossy();
    let image = path.rsplit('/').next().unwrap_or_default();
    if ours.contains(&found.dli_fbase) || image == "libobjrt-trace.so" {
        return None;
    }
    Some(match symbol.is_empty() {
        true => format!("{image}+{:#x}", address.addr() - found.dli_fbase.addr()),
        false => symbol.to_string_lossy().into(),
    })
}

/// The innermost first. It takes the dynamic linker's lock, so the thread must not hold the GIL.
pub fn callers() -> Vec<String> {
    let ours: [*const c_void; _] =
        [objrt_describeAddress as _, pyo3::ffi::Py_IsInitialized as _, callers as _];
    let ours = ours.map(|code| locate(code).dli_fbase);
    let mut frames = vec![ptr::null_mut(); MAX_FRAMES];
    // SAFETY: the buffer has that many words.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), MAX_FRAMES as _) };
    let calls = frames[..count as usize].iter().map(|it| it.wrapping_byte_sub(1).cast_const());
    calls.filter_map(|it| method_at(it).or_else(|| function_at(it, &ours))).collect()
}
