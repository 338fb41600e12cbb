//! The C library's allocator, under GCC's names.

use std::ffi::c_void;

use crate::sys::fatal;

fn or_abort(memory: *mut c_void, size: usize) -> *mut c_void {
    if memory.is_null() && size > 0 {
        fatal(format_args!("no memory for {size} bytes"));
    }
    memory
}

/// Like `malloc`, but aborts if there is no memory.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_malloc(size: usize) -> *mut c_void {
    // SAFETY: `malloc` has no preconditions.
    or_abort(unsafe { libc::malloc(size) }, size)
}

/// The same as `objc_malloc`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_atomic_malloc(size: usize) -> *mut c_void {
    // SAFETY: the two have one contract.
    unsafe { objc_malloc(size) }
}

/// Like `calloc`, but aborts if there is no memory.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: `calloc` has no preconditions.
    or_abort(unsafe { libc::calloc(count, size) }, count.saturating_mul(size))
}

/// Like `realloc`, but aborts if there is no memory.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_realloc(memory: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller passes NULL or an allocation.
    or_abort(unsafe { libc::realloc(memory, size) }, size)
}

/// The same as `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_free(memory: *mut c_void) {
    // SAFETY: the caller passes NULL or an allocation.
    unsafe { libc::free(memory) }
}
