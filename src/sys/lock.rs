//! The runtime's mutex. `docs/architecture.md` gives the order in which its instances are taken.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use super::KeptErrno;
use super::fork::Gate;

/// A mutex that is never held across a fork, and that an exception does not poison.
#[derive(Default)]
pub struct Lock<T>(Mutex<T>);

pub struct Guard<'a, T> {
    value: MutexGuard<'a, T>,
    _gate: Gate,
}

impl<T> Lock<T> {
    pub const fn new(value: T) -> Lock<T> {
        Lock(Mutex::new(value))
    }

    #[inline]
    pub fn lock(&self) -> Guard<'_, T> {
        let gate = Gate::enter();
        let value = match self.0.try_lock() {
            Ok(value) => value,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => self.wait(),
        };
        Guard { value, _gate: gate }
    }

    #[cold]
    #[inline(never)]
    fn wait(&self) -> MutexGuard<'_, T> {
        let _errno = KeptErrno::new();
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
