//! Lets a process fork while other threads are inside the runtime.
//!
//! Every lock, including those inside objects, is taken inside a [`Gate`]. A fork closes the gate
//! and waits for the other threads to come out, so the child finds every lock free and nothing half
//! changed.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::futex::spin_until;
use super::{Thread, fence};

/// The thread that is forking, or zero.
static FORKER: AtomicUsize = AtomicUsize::new(0);

/// Holds off forks while it lives.
pub struct Gate(&'static Thread);

impl Gate {
    #[inline]
    pub fn enter() -> Gate {
        let thread = Thread::current();
        let depth = thread.lock_depth.load(Relaxed);
        thread.lock_depth.store(depth + 1, Relaxed);
        fence::light();
        if FORKER.load(Acquire) != 0 && depth == 0 {
            wait_for_fork(thread);
        }
        Gate(thread)
    }
}

impl Drop for Gate {
    #[inline]
    fn drop(&mut self) {
        self.0.lock_depth.store(self.0.lock_depth.load(Relaxed) - 1, Release);
    }
}

#[cold]
fn wait_for_fork(thread: &Thread) {
    let may_pass = || [0, thread.id()].contains(&FORKER.load(Acquire));
    while !may_pass() {
        thread.lock_depth.store(0, Release);
        spin_until(may_pass);
        thread.lock_depth.store(1, Relaxed);
        fence::light();
    }
}

pub fn watch_forks() {
    extern "C" fn prepare() {
        let forker = Thread::current().id();
        spin_until(|| FORKER.compare_exchange(0, forker, Acquire, Relaxed).is_ok());
        fence::heavy();
        for other in Thread::all().filter(|other| other.id() != forker) {
            spin_until(|| other.lock_depth.load(Acquire) == 0);
        }
    }
    extern "C" fn reopen() {
        FORKER.store(0, Release);
    }
    extern "C" fn in_child() {
        // SAFETY: this handler runs in the child, which has no other thread.
        unsafe { Thread::current().forget_others() };
        reopen();
    }
    // SAFETY: the handlers stay loaded, since the library cannot be unloaded.
    unsafe { libc::pthread_atfork(Some(prepare), Some(reopen), Some(in_child)) };
}
