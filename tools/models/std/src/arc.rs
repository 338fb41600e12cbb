//! The part of `Arc` that the runtime uses. Each drop also changes an atomic that loom can see,
//! which orders it before the last one, as the standard count does.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::Ordering::AcqRel;

use crate::execution;

pub struct Arc<T: ?Sized>(std::sync::Arc<T>);

impl<T> Arc<T> {
    pub fn new(value: T) -> Self {
        Arc(std::sync::Arc::new(value))
    }
}

impl<T: ?Sized> Arc<T> {
    pub fn into_raw(this: Self) -> *const T {
        std::sync::Arc::as_ptr(&ManuallyDrop::new(this).0)
    }

    pub fn strong_count(this: &Self) -> usize {
        std::sync::Arc::strong_count(&this.0)
    }

    /// # Safety
    /// As for the standard function.
    pub unsafe fn from_raw(value: *const T) -> Self {
        // SAFETY: `into_raw` gave the pointer, and its reference passes to the result.
        Arc(unsafe { std::sync::Arc::from_raw(value) })
    }

    /// # Safety
    /// As for the standard function.
    pub unsafe fn increment_strong_count(value: *const T) {
        // SAFETY: `into_raw` gave the pointer, and the value is alive.
        unsafe { std::sync::Arc::increment_strong_count(value) }
    }
}

impl<T: ?Sized> Clone for Arc<T> {
    fn clone(&self) -> Self {
        Arc(std::sync::Arc::clone(&self.0))
    }
}

impl<T: ?Sized> Deref for Arc<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Drop for Arc<T> {
    fn drop(&mut self) {
        // The address is that of the standard count, so that it is none of the value's own atomics.
        let count = std::sync::Arc::as_ptr(&self.0).addr() - size_of::<usize>();
        execution::atomic_at(count).fetch_add(1, AcqRel);
    }
}
