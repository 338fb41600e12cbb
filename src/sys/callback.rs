//! A function that the program installs, and that any thread reads with no lock.

use std::marker::PhantomData;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::{mem, ptr};

/// Holds a function pointer of type `F`, or nothing.
pub struct CallbackCell<F>(AtomicPtr<()>, PhantomData<F>);

impl<F: Copy> CallbackCell<F> {
    pub const fn new() -> Self {
        assert!(size_of::<F>() == size_of::<*mut ()>());
        CallbackCell(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    fn pack(function: Option<F>) -> *mut () {
        // SAFETY: `new` has checked that an `F` is one word.
        function.map_or(ptr::null_mut(), |function| unsafe { mem::transmute_copy(&function) })
    }

    #[inline]
    fn unpack(word: *mut ()) -> Option<F> {
        // SAFETY: `pack` made any word but null from an `F`.
        (!word.is_null()).then(|| unsafe { mem::transmute_copy(&word) })
    }

    #[inline]
    pub fn get(&self) -> Option<F> {
        Self::unpack(self.0.load(Acquire))
    }

    /// Gives the old function back.
    pub fn replace(&self, new: Option<F>) -> Option<F> {
        Self::unpack(self.0.swap(Self::pack(new), AcqRel))
    }

    /// Replaces the function. `keep_old` gets the one to chain to before any thread can run `new`.
    pub fn chain(&self, new: F, mut keep_old: impl FnMut(Option<F>)) {
        let _ = self.0.fetch_update(AcqRel, Acquire, |old| {
            keep_old(Self::unpack(old));
            Some(Self::pack(Some(new)))
        });
    }
}
