//! GCC's recursive mutexes and its conditions. The program holds them for as long as it likes, so
//! they are not locks that a fork waits for.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU32, AtomicUsize};

use super::thread;
use crate::sys::futex::{self, RawLock};
use crate::sys::{Result, refuse, tsan};

/// Programs read the first two fields, which GCC's header declares.
#[repr(C)]
#[derive(Default)]
pub struct Mutex {
    owner: AtomicUsize,
    depth: AtomicI32,
    lock: RawLock,
}

impl Mutex {
    fn is_ours(&self) -> bool {
        self.owner.load(Relaxed) == thread::id()
    }

    fn take(&self) -> c_int {
        tsan::acquire(self);
        self.owner.store(thread::id(), Relaxed);
        self.depth.fetch_add(1, Relaxed) + 1
    }

    /// Gives the new depth, as do the two below.
    pub(crate) fn lock(&self) -> c_int {
        if !self.is_ours() {
            self.lock.lock();
        }
        self.take()
    }

    pub(crate) fn try_lock(&self) -> Result<c_int> {
        if !self.is_ours() && !self.lock.try_lock() {
            refuse!("another thread holds the mutex");
        }
        Ok(self.take())
    }

    pub(crate) fn unlock(&self) -> Result<c_int> {
        if !self.is_ours() {
            refuse!("this thread does not hold the mutex");
        }
        let depth = self.depth.fetch_sub(1, Relaxed) - 1;
        if depth == 0 {
            self.owner.store(0, Relaxed);
            tsan::release(self);
            self.lock.unlock();
        }
        Ok(depth)
    }
}

#[derive(Default)]
pub struct Condition {
    /// Read before the mutex is released, so no later signal is lost. Each waiter has a share, since
    /// the condition may be signalled and freed before that waiter has gone to sleep.
    signals: Arc<AtomicU32>,
    /// At least as many as are waiting, so that a signal to nobody makes no system call. Those who
    /// signal lower it, since the condition may be freed by the time that a waiter wakes.
    waiters: AtomicUsize,
}

impl Condition {
    pub(crate) fn wait(&self, mutex: &Mutex) -> Result<()> {
        if !mutex.is_ours() || mutex.depth.load(Relaxed) != 1 {
            refuse!("to wait on a condition, this thread must hold the mutex exactly once");
        }
        let signals = Arc::clone(&self.signals);
        let seen = signals.load(Relaxed);
        self.waiters.fetch_add(1, AcqRel);
        mutex.unlock()?;
        futex::wait(&signals, seen);
        mutex.lock();
        Ok(())
    }

    pub(crate) fn signal(&self) {
        if self.waiters.fetch_update(AcqRel, Acquire, |count| count.checked_sub(1)).is_ok() {
            atomic_wait::wake_one(self.count_signal());
        }
    }

    pub(crate) fn broadcast(&self) {
        if self.waiters.fetch_update(AcqRel, Acquire, |count| (count > 0).then_some(0)).is_ok() {
            atomic_wait::wake_all(self.count_signal());
        }
    }

    /// Gives the address to wake, since a waiter that sees the signal may free the condition at once.
    fn count_signal(&self) -> *const AtomicU32 {
        let signals = &*self.signals;
        signals.fetch_add(1, Release);
        signals
    }
}
