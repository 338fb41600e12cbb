//! `errno` is the program's: a method may read what its caller left there, and a caller what the
//! method left. So whatever the runtime does in between puts it back.

use std::ffi::c_int;

#[inline]
pub fn get() -> c_int {
    // SAFETY: the call gives the address of this thread's `errno`.
    unsafe { libc::__errno_location().read() }
}

#[inline]
pub fn set(value: c_int) {
    // SAFETY: the call gives the address of this thread's `errno`.
    unsafe { libc::__errno_location().write(value) };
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
