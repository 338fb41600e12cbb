//! A full memory barrier, split so that the frequent side pays nothing.
//!
//! Between a store and a load on one thread, [`light`] orders them against another thread's
//! [`heavy`] as two sequentially consistent fences would.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, compiler_fence, fence};
use std::time::Duration;

use super::{KeptErrno, Thread, read_mostly, syscall};
use libc::{MEMBARRIER_CMD_PRIVATE_EXPEDITED, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED};

read_mostly! {
    /// The kernel has no `membarrier`, so both sides use a real fence.
    pub static SYMMETRIC: AtomicBool = AtomicBool::new(false);
}

fn membarrier(command: libc::c_int) -> libc::c_long {
    let _errno = KeptErrno::new();
    // SAFETY: the call touches no memory.
    unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) }
}

/// May say no once other threads have ended.
fn is_only_thread() -> bool {
    unsafe extern "C" {
        static __libc_single_threaded: AtomicBool;
    }
    // SAFETY: glibc defines it as one byte, which is 0 or 1 and which any thread may read.
    unsafe { __libc_single_threaded.load(Relaxed) }
}

pub fn detect_barrier() {
    let supported = membarrier(libc::MEMBARRIER_CMD_QUERY).max(0);
    SYMMETRIC.store(supported & libc::c_long::from(MEMBARRIER_CMD_PRIVATE_EXPEDITED) == 0, Relaxed);
}

#[inline]
pub fn light() {
    compiler_fence(SeqCst);
    if SYMMETRIC.load(Relaxed) {
        symmetric();
    }
}

#[cold]
#[inline]
fn symmetric() {
    fence(SeqCst);
}

/// For a light side that has a [`Thread`] record. While no other thread has one, this makes no
/// system call.
pub fn heavy() {
    Thread::current();
    fence(SeqCst);
    if Thread::count() != 1 {
        heavy_for_any_thread();
    }
}

/// For a light side that may be the first thing that its thread asks of the runtime.
pub fn heavy_for_any_thread() {
    fence(SeqCst);
    if SYMMETRIC.load(Relaxed) || is_only_thread() {
        return;
    }
    let interrupt_others = || membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED) == 0;
    // Registering takes milliseconds in a threaded process, so it waits until it is needed.
    let register = || membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) == 0;
    if !(interrupt_others() || register() && interrupt_others()) {
        // A sandbox now forbids the call, so switch to real fences. The sleep gives the stores of
        // threads that have not yet seen the switch ample time to become visible.
        SYMMETRIC.store(true, SeqCst);
        syscall::sleep(Duration::from_millis(20));
    }
}
