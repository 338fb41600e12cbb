//! Memory from the kernel, for what a signal handler may need while `malloc` is interrupted. It is
//! never unmapped, and only the pages that are written take room.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use super::{KeptErrno, checkers, fatal};

/// What a leak checker is to make of the memory.
#[derive(PartialEq)]
pub enum Contents {
    Numbers,
    Pointers,
}

/// Gives the pages that `slot` points at. If it is null, they are first mapped, and zero.
pub fn map_once<T>(slot: &AtomicPtr<T>, size: usize, contents: Contents) -> *mut T {
    let existing = slot.load(Acquire);
    if !existing.is_null() {
        return existing;
    }
    let _errno = KeptErrno::new();
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the mapping is new, and is unmapped only if no other thread has seen it. The advice
    // changes no contents.
    unsafe {
        let new =
            libc::mmap(ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
        if new == libc::MAP_FAILED {
            fatal("no memory is left");
        }
        // A huge page would spend 2 MiB on the first byte that is written.
        libc::madvise(new, size, libc::MADV_NOHUGEPAGE);
        if let Err(winner) = slot.compare_exchange(ptr::null_mut(), new.cast(), AcqRel, Acquire) {
            libc::munmap(new, size);
            return winner;
        }
        if contents == Contents::Pointers {
            checkers::add_roots(new, size);
        }
        new.cast()
    }
}

/// Gives the room back. The pages stay mapped, and read as zero.
///
/// # Safety
/// They must be those that [`map_once`] gave, and nothing in them may be in use.
pub unsafe fn clear(start: *mut c_void, size: usize) {
    let _errno = KeptErrno::new();
    // SAFETY: the pages are the caller's, who has no use for their contents.
    unsafe { libc::madvise(start, size, libc::MADV_DONTNEED) };
}

/// Runs `work` while no signal handler can interrupt this thread.
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    let (mut all, mut old) = (std::mem::MaybeUninit::uninit(), std::mem::MaybeUninit::uninit());
    // SAFETY: each set is filled in before it is read.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_BLOCK, all.as_ptr(), old.as_mut_ptr());
        let result = work();
        libc::pthread_sigmask(libc::SIG_SETMASK, old.as_ptr(), ptr::null_mut());
        result
    }
}
