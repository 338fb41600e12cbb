//! Keeps signal handlers out of the tracer's locks, since their own sends come to the tracer too.

use std::marker::PhantomData;
use std::{mem, ptr};

/// These cannot wait: the kernel ends a thread that causes one while it is blocked.
const FAULTS: [i32; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGSYS];

/// While it lives, the thread's signals wait.
pub struct Blocked {
    old_mask: u64,
    _of_this_thread: PhantomData<*const ()>,
}

/// The kernel's mask is one word, where glibc's takes 128 bytes of a stack that may be small.
fn change_mask(how: i32, mask: u64) -> u64 {
    let mut old = 0u64;
    // SAFETY: both masks have the size that is given.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, how, &mask, &mut old, size_of::<u64>()) };
    old
}

impl Blocked {
    pub fn new() -> Blocked {
        let mask = FAULTS.iter().fold(u64::MAX, |mask, signal| mask & !(1 << (signal - 1)));
        Blocked { old_mask: change_mask(libc::SIG_BLOCK, mask), _of_this_thread: PhantomData }
    }
}

impl Drop for Blocked {
    fn drop(&mut self) {
        change_mask(libc::SIG_SETMASK, self.old_mask);
    }
}

/// Whether the thread is running on the stack that it gave to `sigaltstack`.
pub fn is_on_alternate_stack() -> bool {
    // SAFETY: zeros are a valid `stack_t`, and the call writes only to that.
    unsafe {
        let mut stack: libc::stack_t = mem::zeroed();
        libc::sigaltstack(ptr::null(), &mut stack);
        stack.ss_flags & libc::SS_ONSTACK != 0
    }
}
