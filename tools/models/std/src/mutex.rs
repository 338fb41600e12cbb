//! A mutex. Its value is not reset, so a model must leave a `static` one as it found it.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::ptr;
use std::rc::Rc;
use std::sync::{LockResult, TryLockResult};

use crate::execution;

/// The byte gives it an address of its own.
#[derive(Default)]
pub struct Mutex<T>(UnsafeCell<T>, u8);

// SAFETY: only the holder of loom's mutex reaches the value.
unsafe impl<T: Send> Sync for Mutex<T> {}

pub struct MutexGuard<'a, T> {
    value: &'a mut T,
    _held: loom::sync::MutexGuard<'a, ()>,
}

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Mutex(UnsafeCell::new(value), 0)
    }

    /// Waits, as every caller does after a failure.
    pub fn try_lock(&self) -> TryLockResult<MutexGuard<'_, T>> {
        Ok(self.lock()?)
    }

    pub fn lock(&self) -> LockResult<MutexGuard<'_, T>> {
        let modelled = Rc::as_ptr(&execution::mutex_at(ptr::from_ref(&self.1).addr()));
        // SAFETY: the execution keeps loom's mutex, which is held while the value is borrowed.
        unsafe {
            let held = (*modelled).lock().expect("no thread has panicked");
            Ok(MutexGuard { value: &mut *self.0.get(), _held: held })
        }
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value
    }
}
