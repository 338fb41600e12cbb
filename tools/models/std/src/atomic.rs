//! Atomics. The memory keeps the first value; loom's atomic holds the difference from that, in its
//! high bits, so that it wraps as the narrower type would.

use std::ptr;
use std::rc::Rc;
use std::sync::atomic::Ordering::{self, Relaxed};

use crate::execution;

pub trait Word: Copy {
    const ZERO: Self;
    fn widen(self) -> u64;
    fn narrow(wide: u64) -> Self;
}

macro_rules! integers {
    ($($name:ident: $type:ty),+) => { $(
        pub type $name = Atomic<$type>;

        impl Word for $type {
            const ZERO: Self = 0;
            fn widen(self) -> u64 {
                (self as u64) << (64 - Self::BITS)
            }
            fn narrow(wide: u64) -> Self {
                (wide >> (64 - Self::BITS)) as Self
            }
        }
    )+ };
}

integers!(AtomicU8: u8, AtomicU32: u32, AtomicUsize: usize, AtomicIsize: isize);

pub type AtomicBool = Atomic<bool>;

impl Word for bool {
    const ZERO: Self = false;
    fn widen(self) -> u64 {
        self.into()
    }
    fn narrow(wide: u64) -> Self {
        wide != 0
    }
}

pub type AtomicPtr<T> = Atomic<*mut T>;

impl<T> Word for *mut T {
    const ZERO: Self = ptr::null_mut();
    fn widen(self) -> u64 {
        self.expose_provenance() as u64
    }
    fn narrow(wide: u64) -> Self {
        ptr::with_exposed_provenance_mut(wide as usize)
    }
}

/// The cell keeps the compiler from merging or copying atomics, whose addresses matter.
#[repr(transparent)]
pub struct Atomic<T>(std::cell::Cell<T>);

// SAFETY: the value in it never changes.
unsafe impl<T> Send for Atomic<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Atomic<T> {}

impl<T: Word> Default for Atomic<T> {
    fn default() -> Self {
        Atomic::new(T::ZERO)
    }
}

impl<T: Word> From<T> for Atomic<T> {
    fn from(value: T) -> Self {
        Atomic::new(value)
    }
}

impl<T: Word> Atomic<T> {
    pub const fn new(value: T) -> Self {
        Atomic(std::cell::Cell::new(value))
    }

    fn modelled(&self) -> Rc<loom::sync::atomic::AtomicU64> {
        execution::atomic_at(ptr::from_ref(self).addr())
    }

    fn encode(&self, value: T) -> u64 {
        value.widen().wrapping_sub(self.0.get().widen())
    }

    fn decode(&self, difference: u64) -> T {
        T::narrow(difference.wrapping_add(self.0.get().widen()))
    }

    pub fn load(&self, order: Ordering) -> T {
        // Loom takes such a load for no more than an acquire, but does model the fence.
        if order == Ordering::SeqCst {
            loom::sync::atomic::fence(order);
        }
        self.decode(self.modelled().load(order))
    }

    pub fn store(&self, value: T, order: Ordering) {
        self.modelled().store(self.encode(value), order);
    }

    pub fn swap(&self, value: T, order: Ordering) -> T {
        self.decode(self.modelled().swap(self.encode(value), order))
    }

    pub fn fetch_add(&self, value: T, order: Ordering) -> T {
        self.decode(self.modelled().fetch_add(value.widen(), order))
    }

    pub fn fetch_sub(&self, value: T, order: Ordering) -> T {
        self.decode(self.modelled().fetch_sub(value.widen(), order))
    }

    pub fn fetch_or(&self, bits: T, order: Ordering) -> T {
        self.change(order, |old| old | bits.widen())
    }

    pub fn fetch_and(&self, bits: T, order: Ordering) -> T {
        self.change(order, |old| old & bits.widen())
    }

    fn change(&self, order: Ordering, new: impl Fn(u64) -> u64) -> T {
        let (Ok(old) | Err(old)) =
            self.fetch_update(order, Relaxed, |old| Some(T::narrow(new(old.widen()))));
        old
    }

    pub fn compare_exchange(&self, old: T, new: T, set: Ordering, get: Ordering) -> Result<T, T> {
        let found = self.modelled().compare_exchange(self.encode(old), self.encode(new), set, get);
        found.map(|it| self.decode(it)).map_err(|it| self.decode(it))
    }

    pub fn fetch_update(
        &self,
        set: Ordering,
        get: Ordering,
        mut update: impl FnMut(T) -> Option<T>,
    ) -> Result<T, T> {
        let mut old = self.load(get);
        loop {
            match self.compare_exchange(old, update(old).ok_or(old)?, set, get) {
                Err(found) => old = found,
                done => return done,
            }
        }
    }
}
