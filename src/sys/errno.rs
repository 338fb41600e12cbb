//! `errno` is the program's: a method may read what its caller left there, and a caller what the
//! method left. So whatever the runtime does in between puts it back.

use std::ffi::c_int;

/// The compiler would keep this address across a call, in which a coroutine may change threads.
#[inline]
fn location() -> *mut c_int {
    static FIND: unsafe extern "C" fn() -> *mut c_int = libc::__errno_location;
    // SAFETY: the function has no precondition.
    unsafe { (&raw const FIND).read_volatile()() }
}

#[inline]
pub fn get() -> c_int {
    // SAFETY: it is this thread's `errno`.
    unsafe { location().read() }
}

#[inline]
pub fn set(value: c_int) {
    // SAFETY: it is this thread's `errno`.
    unsafe { location().write(value) };
}

/// Puts `errno` back as it was, when dropped.
pub struct KeptErrno(c_int);

impl KeptErrno {
    #[inline]
    pub fn new() -> KeptErrno {
        KeptErrno(get())
    }
}

impl Drop for KeptErrno {
    #[inline]
    fn drop(&mut self) {
        set(self.0);
    }
}
