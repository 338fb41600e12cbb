//! Lets a process fork while other threads are inside the runtime.
//!
//! Every lock that guards a change of several steps is taken inside a [`Gate`]. A fork closes the
//! gate and waits for the other threads to come out, so the child finds nothing half changed.
//!
//! The program's own fork handlers take its locks, before ours or after. Neither order may
//! deadlock:
//!
//! - After ours, a handler may wait for a thread that is waiting at the gate. So a thread that has
//!   waited long goes through, holding glibc's lock on the list of streams. `fork` takes that lock
//!   once every handler has run, so it still waits until the thread is out.
//! - Before ours, a handler may take a lock that a thread inside the gate is waiting for. So a fork
//!   in the end goes on without that thread, whose locks stay taken in the child.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use super::futex::{spin_for, spin_until};
use super::{Thread, fence, read_mostly};

read_mostly! {
    /// The thread that is forking, or zero.
    static FORKER: AtomicUsize = AtomicUsize::new(0);
}
/// The process that is forking. Zero once its child has forgotten the other threads.
static PARENT: AtomicU32 = AtomicU32::new(0);
/// The number of the present fork or the next, and that of the last one to keep a thread waiting
/// for too long.
static SERIAL: AtomicUsize = AtomicUsize::new(1);
static STALLED: AtomicUsize = AtomicUsize::new(0);
static IS_MALLOC_REPLACED: AtomicBool = AtomicBool::new(false);

/// How long a fork waits for a thread to come out: about a second.
const NAPS_FOR_A_THREAD: u64 = 10_000;

/// Set in the lock depth of a thread that has gone through the closed gate.
const HOLDS_STREAMS: u32 = 1 << 31;

unsafe extern "C" {
    safe fn _IO_list_lock();
    fn _IO_list_unlock();
}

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
        let depth = self.0.lock_depth.load(Relaxed) - 1;
        self.0.lock_depth.store(depth, Release);
        if depth == HOLDS_STREAMS {
            leave_closed_gate(self.0);
        }
    }
}

/// How long a thread waits before it goes through. glibc locks its own `malloc` after the streams,
/// but any other locks itself in a handler, and a thread that went through then could not finish.
fn naps_at_the_gate() -> u64 {
    if IS_MALLOC_REPLACED.load(Relaxed) { 2000 } else { 10 }
}

#[cold]
fn wait_for_fork(thread: &Thread) {
    loop {
        let serial = SERIAL.load(Acquire);
        match FORKER.load(Acquire) {
            0 => return,
            forker if forker == thread.id() => return notice_child(),
            _ => thread.lock_depth.store(0, Release),
        }
        let has_ended = || SERIAL.load(Acquire) != serial;
        if STALLED.load(Relaxed) == serial || !spin_for(naps_at_the_gate(), has_ended) {
            STALLED.store(serial, Relaxed);
            _IO_list_lock();
            return thread.lock_depth.store(HOLDS_STREAMS + 1, Relaxed);
        }
        thread.lock_depth.store(1, Relaxed);
        fence::light();
    }
}

#[cold]
#[inline(never)]
extern "C" fn leave_closed_gate(thread: &Thread) {
    thread.lock_depth.store(0, Release);
    // SAFETY: this thread took the lock as it set the flag.
    unsafe { _IO_list_unlock() };
}

/// For a call from one of the program's handlers, which may run in the child before ours.
pub(super) fn notice_child() {
    let is_forker = FORKER.load(Relaxed) == Thread::current().id();
    if is_forker && PARENT.load(Relaxed) != std::process::id() {
        // SAFETY: this thread is still forking, and is in another process.
        unsafe { forget_other_threads() };
    }
}

/// # Safety
/// This must be the child of a fork that has not yet returned.
unsafe fn forget_other_threads() {
    if PARENT.swap(0, Relaxed) != 0 {
        // SAFETY: a child begins with one thread.
        unsafe { Thread::current().forget_others() };
    }
}

pub fn watch_forks(is_malloc_replaced: bool) {
    extern "C" fn prepare() {
        let forker = Thread::current().id();
        // Whoever holds the streams may be waiting for a thread that is about to call the runtime,
        // so the gate stays open until they are free.
        spin_until(|| {
            _IO_list_lock();
            let is_closed = FORKER.compare_exchange(0, forker, Acquire, Relaxed).is_ok();
            // SAFETY: this thread has just taken the lock.
            unsafe { _IO_list_unlock() };
            is_closed
        });
        PARENT.store(std::process::id(), Relaxed);
        fence::heavy();
        for other in Thread::all().filter(|other| other.id() != forker) {
            spin_for(NAPS_FOR_A_THREAD, || other.lock_depth.load(Acquire) == 0);
        }
    }
    extern "C" fn reopen() {
        FORKER.store(0, Release);
        SERIAL.fetch_add(1, Release);
    }
    extern "C" fn in_child() {
        // SAFETY: this handler runs in the child.
        unsafe { forget_other_threads() };
        reopen();
    }
    IS_MALLOC_REPLACED.store(is_malloc_replaced, Relaxed);
    // SAFETY: the handlers stay loaded, since the library cannot be unloaded.
    unsafe { libc::pthread_atfork(Some(prepare), Some(reopen), Some(in_child)) };
}
