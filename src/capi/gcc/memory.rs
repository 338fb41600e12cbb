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

/// Like `malloc`, but aborts if there is no memory. With no garbage collector, "atomic" has no
/// effect.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_atomic_malloc(size: usize) -> *mut c_void {
    // SAFETY: `objc_malloc` accepts any size.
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
    // SAFETY: the caller passes NULL or a live allocation from `malloc`.
    or_abort(unsafe { libc::realloc(memory, size) }, size)
}

/// Frees memory, as `free` does.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_free(memory: *mut c_void) {
    // SAFETY: the caller passes NULL or a live allocation from `malloc`.
    unsafe { libc::free(memory) }
}
