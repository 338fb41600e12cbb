//! System calls that the C library, and so std, makes into cancellation points. A thread that was
//! cancelled in one would be unwound from where its compiler expects no exception, and skip its
//! destructors.

use std::os::fd::RawFd;
use std::time::Duration;
use std::{io, ptr};

use super::KeptErrno;

pub fn sleep(time: Duration) {
    let _errno = KeptErrno::new();
    let mut left =
        libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos().into() };
    let left = ptr::from_mut(&mut left);
    // SAFETY: the call reads the time, and writes there what is left of it after a signal.
    while unsafe { libc::syscall(libc::SYS_nanosleep, left, left) } != 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
}

/// An open file, which this does not own.
pub struct Descriptor(pub RawFd);

impl Descriptor {
    /// # Safety
    /// The caller must own the file.
    pub unsafe fn close(self) {
        // SAFETY: nothing else uses the descriptor.
        unsafe { libc::syscall(libc::SYS_close, self.0) };
    }
}

impl io::Write for Descriptor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the call only reads the bytes.
        let count = unsafe { libc::syscall(libc::SYS_write, self.0, bytes.as_ptr(), bytes.len()) };
        count.try_into().map_err(|_| io::Error::last_os_error())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
