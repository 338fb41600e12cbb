//! Keeps a process to one kind of unwinder. libgcc's and a libunwind cannot read each other's
//! contexts, and Debian's libc++ brings LLVM's libunwind to each plug-in that uses it.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::unwinder::{self, Backtrace};
use crate::sys::report;

pub(super) fn is_in_libunwind(function: *const c_void) -> bool {
    let mut image = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `image` in if it succeeds.
    unsafe {
        libc::dladdr(function, image.as_mut_ptr()) != 0
            && CStr::from_ptr(image.assume_init().dli_fname)
                .to_string_lossy()
                .contains("libunwind.")
    }
}

/// For start-up. If the runtime came with a plug-in, this makes later ones bind to its libgcc too.
/// That would break a plug-in that has so far bound only some of its calls to a libunwind.
pub fn share_ours() {
    let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD;
    // SAFETY: the names are C strings, and nothing is loaded. Reading the error keeps it from the
    // program.
    unsafe {
        let program = libc::dlopen(std::ptr::null(), flags);
        if !program.is_null() && libc::dlsym(program, c"_Unwind_Resume".as_ptr()).is_null() {
            let has_libunwind = [c"libunwind.so.1", c"libunwind.so.8"].iter().any(|name| {
                let handle = libc::dlopen(name.as_ptr(), flags);
                !handle.is_null() && libc::dlclose(handle) == 0
            });
            if !has_libunwind {
                libc::dlopen(c"libgcc_s.so.1".as_ptr(), flags | libc::RTLD_GLOBAL);
            }
        }
        libc::dlerror();
    }
}

/// Reports an image whose unwinder, which has this function, is of another kind than the runtime's.
pub fn check(backtrace: Backtrace) {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    let (theirs, ours) = (backtrace as *const c_void, unwinder::OWN_BACKTRACE as *const c_void);
    if theirs != ours
        && LAST.swap(theirs.addr(), Relaxed) != theirs.addr()
        && is_in_libunwind(theirs) != is_in_libunwind(ours)
    {
        report(
            "some of the process is bound to a libunwind and some to libgcc's unwinder, so an \
             exception may crash it. Name libgcc_s.so.1 in LD_PRELOAD",
        );
    }
}
