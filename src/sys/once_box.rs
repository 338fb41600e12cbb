//! A box that is made on first use, by whichever thread comes first, with no lock.

use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

#[repr(transparent)]
pub struct OnceBox<T>(AtomicPtr<T>, PhantomData<Box<T>>);

impl<T> Default for OnceBox<T> {
    fn default() -> Self {
        OnceBox::new()
    }
}

impl<T> OnceBox<T> {
    pub const fn new() -> Self {
        OnceBox(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        // SAFETY: the word is null or a box, which only `take` removes.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    #[inline]
    pub fn get_or_init(&self, make: impl FnOnce() -> Box<T>) -> &T {
        self.get().unwrap_or_else(|| self.fill(make()))
    }

    #[cold]
    fn fill(&self, new: Box<T>) -> &T {
        let new = Box::into_raw(new);
        // SAFETY: the box that wins stays in the word, and no other thread has seen one that loses.
        unsafe {
            match self.0.compare_exchange(ptr::null_mut(), new, AcqRel, Acquire) {
                Ok(_) => &*new,
                Err(winner) => {
                    drop(Box::from_raw(new));
                    &*winner
                }
            }
        }
    }

    /// # Safety
    /// No other thread may be using this, and no earlier reference may outlive the result.
    #[inline]
    pub unsafe fn take(&self) -> Option<Box<T>> {
        let old = self.0.load(Acquire);
        self.0.store(ptr::null_mut(), Relaxed);
        // SAFETY: `fill` made the pointer from a box, and the word no longer owns it.
        (!old.is_null()).then(|| unsafe { Box::from_raw(old) })
    }
}

impl<T> Drop for OnceBox<T> {
    fn drop(&mut self) {
        // SAFETY: the borrow is exclusive.
        drop(unsafe { self.take() });
    }
}
