//! GCC's recursive mutexes and its conditions. The program holds them for as long as it likes, so
//! they are not locks that a fork waits for.

use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::sync::{self, Condvar, MutexGuard, PoisonError};

use super::thread;
use crate::sys::{Result, refuse};

/// Programs read the first two fields, which GCC's header declares.
#[repr(C)]
#[derive(Default)]
pub struct Mutex {
    /// Changes only under `state`.
    owner: AtomicUsize,
    depth: AtomicI32,
    state: sync::Mutex<()>,
    vacated: Condvar,
}

impl Mutex {
    fn state(&self) -> MutexGuard<'_, ()> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_ours(&self) -> bool {
        self.owner.load(Relaxed) == thread::id()
    }

    fn is_taken(&self) -> bool {
        self.owner.load(Relaxed) != 0 && !self.is_ours()
    }

    fn take(&self, _: MutexGuard<()>) -> c_int {
        self.owner.store(thread::id(), Relaxed);
        self.depth.fetch_add(1, Relaxed) + 1
    }

    /// Gives the new depth, as do the two below.
    pub(crate) fn lock(&self) -> c_int {
        let state = self.vacated.wait_while(self.state(), |()| self.is_taken());
        self.take(state.unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn try_lock(&self) -> Result<c_int> {
        let state = self.state();
        if self.is_taken() {
            refuse!("another thread holds the mutex");
        }
        Ok(self.take(state))
    }

    pub(crate) fn unlock(&self) -> Result<c_int> {
        if !self.is_ours() {
            refuse!("this thread does not hold the mutex");
        }
        let depth = self.depth.fetch_sub(1, Relaxed) - 1;
        if depth == 0 {
            let _state = self.state();
            self.owner.store(0, Relaxed);
            self.vacated.notify_one();
        }
        Ok(depth)
    }
}

#[derive(Default)]
pub struct Condition {
    /// Held from before the mutex is released until the wait has begun, so no signal is lost.
    waiting: sync::Mutex<()>,
    signalled: Condvar,
}

impl Condition {
    fn waiting(&self) -> MutexGuard<'_, ()> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn wait(&self, mutex: &Mutex) -> Result<()> {
        if !mutex.is_ours() || mutex.depth.load(Relaxed) != 1 {
            refuse!("to wait on a condition, this thread must hold the mutex exactly once");
        }
        let waiting = self.waiting();
        mutex.unlock()?;
        drop(self.signalled.wait(waiting));
        mutex.lock();
        Ok(())
    }

    pub(crate) fn signal(&self) {
        let _waiting = self.waiting();
        self.signalled.notify_one();
    }

    pub(crate) fn broadcast(&self) {
        let _waiting = self.waiting();
        self.signalled.notify_all();
    }
}
