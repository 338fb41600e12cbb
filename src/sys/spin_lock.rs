//! A lock for sections of a few steps that run none of the program's code. Leaving it is a plain
//! store, where a [`Lock`](super::Lock) needs an atomic exchange to find out whether anyone sleeps.

use std::borrow::Borrow;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::fork::Gate;
use super::futex::spin_until;

/// Nobody holds the lock, and the value is as it began, or as its last holder found empty.
const VACANT: u8 = 0;
const FREE: u8 = 1;
const HELD: u8 = 2;

#[derive(Default)]
pub struct SpinLock<T> {
    state: AtomicU8,
    value: UnsafeCell<T>,
}

// SAFETY: only the holder of the lock reaches the value.
unsafe impl<T: Send> Sync for SpinLock<T> {}

pub struct SpinGuard<'a, T, G = Gate> {
    lock: &'a SpinLock<T>,
    state_after: u8,
    _gate: G,
    _value: PhantomData<&'a mut T>,
}

impl<T> SpinLock<T> {
    pub const fn new(value: T) -> SpinLock<T> {
        SpinLock { state: AtomicU8::new(VACANT), value: UnsafeCell::new(value) }
    }

    #[inline]
    pub fn lock(&self) -> SpinGuard<'_, T> {
        self.lock_inside(Gate::enter())
    }

    /// A caller that is inside the gate already can lend it.
    #[inline]
    pub fn lock_inside<G: Borrow<Gate>>(&self, gate: G) -> SpinGuard<'_, T, G> {
        let expected = if self.state.load(Relaxed) == VACANT { VACANT } else { FREE };
        if !self.try_take(expected) {
            self.wait();
        }
        SpinGuard { lock: self, state_after: FREE, _gate: gate, _value: PhantomData }
    }

    #[cold]
    #[inline(never)]
    fn wait(&self) {
        spin_until(|| self.try_take(FREE) || self.try_take(VACANT));
    }

    #[inline]
    fn try_take(&self, expected: u8) -> bool {
        self.state.compare_exchange(expected, HELD, Acquire, Relaxed).is_ok()
    }

    /// True if the lock has never been taken, or was last left by [`SpinGuard::leave`] as empty.
    /// That holder has then finished with it.
    #[inline]
    pub fn is_vacant(&self) -> bool {
        self.state.load(Acquire) == VACANT
    }
}

impl<T, G> SpinGuard<'_, T, G> {
    #[inline]
    pub fn leave(mut self, is_empty: bool) {
        self.state_after = if is_empty { VACANT } else { FREE };
    }
}

impl<T, G> Drop for SpinGuard<'_, T, G> {
    #[inline]
    fn drop(&mut self) {
        self.lock.state.store(self.state_after, Release);
    }
}

impl<T, G> Deref for SpinGuard<'_, T, G> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the lock is held for as long as the guard is borrowed.
        unsafe { &*self.lock.value.get() }
    }
}

impl<T, G> DerefMut for SpinGuard<'_, T, G> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the lock is held for as long as the guard is borrowed, and that is exclusive.
        unsafe { &mut *self.lock.value.get() }
    }
}
