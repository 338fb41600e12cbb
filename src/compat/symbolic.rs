//! A Base that GCC built with `-Bsymbolic-functions`, as Ubuntu's is. It calls its own functions
//! directly, so rebinding a symbol does not reach those calls.

use std::ffi::c_void;
use std::ptr::NonNull;

use crate::loader::divert::divert;
use crate::loader::image;
use crate::loader::rebind::imports;
use crate::sys::fatal;

/// Base never calls the first two. The third only returns NO, and may be too short for a jump.
const UNUSED: &[&str] =
    &["objc_copyWeak", "objc_moveWeak", "objc_create_block_classes_as_subclasses_of"];

/// Whether the library that holds `address` is such a Base. Every Base calls `_Block_copy`.
pub fn is_base(address: *const c_void) -> bool {
    // SAFETY: this runs in a constructor, and the dynamic linker loads one image at a time.
    unsafe {
        !imports(address.addr(), "_Block_copy")
            && imports(address.addr(), "__objc_exec_class")
            && !image::is_program(address)
    }
}

/// Sends Base's calls of its own function to `ours`. Without that it would use freed memory.
///
/// # Safety
/// `ours` must have the interface of Base's function, and Base must still be loading.
pub unsafe fn replace(name: &str, bases: NonNull<c_void>, ours: NonNull<c_void>) {
    if UNUSED.contains(&name) || name.starts_with("_NSConcrete") {
        return;
    }
    // SAFETY: objrt is never unloaded, and no thread has called into a library that is loading.
    if let Err(error) = unsafe { divert(bases.addr().get(), ours.addr().get()) } {
        let base = image::describe(bases.as_ptr());
        fatal(format_args!(
            "{base} calls its own {name}, which does not work with objrt's objects and cannot be \
             replaced: {error}. Use a Base that was linked without -Bsymbolic-functions"
        ));
    }
}
