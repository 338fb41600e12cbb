//! The bodies of synthesized property accessors.
//!
//! An atomic accessor holds a lock that is chosen by the address of the instance variable. A
//! getter has to retain under it, and a C++ value is copied under it, so the program's code can
//! run there and use other properties: the locks are recursive, and each kind has its own.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Strong, release, retain};
use crate::abi::{Id, Object};
use crate::dispatch::send;
use crate::selector::known;
use crate::sys::Thread;
use crate::sys::fork::Gate;
use crate::sys::futex::spin_until;

/// The thread that holds the lock, or zero. Each has a cache line to itself.
#[repr(align(64))]
struct Stripe(AtomicUsize);

struct Stripes<const COUNT: usize>([Stripe; COUNT]);

static OBJECTS: Stripes<512> = Stripes::new();
static STRUCTS: Stripes<128> = Stripes::new();
static CXX_VALUES: Stripes<128> = Stripes::new();

impl<const COUNT: usize> Stripes<COUNT> {
    const fn new() -> Self {
        Stripes([const { Stripe(AtomicUsize::new(0)) }; COUNT])
    }

    /// Fibonacci hashing, which spreads addresses that are evenly spaced.
    #[inline]
    fn of<T>(&self, variable: *const T) -> &Stripe {
        &self.0
            [variable.addr().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - COUNT.ilog2())]
    }
}

struct Held {
    stripe: &'static Stripe,
    /// What to leave in the stripe: this thread again, if it already held it.
    previous: usize,
    _gate: Gate,
}

impl Stripe {
    #[inline]
    fn lock(&'static self) -> Held {
        let thread = Thread::current().id();
        let gate = Gate::enter();
        let previous = match self.0.compare_exchange(0, thread, Acquire, Relaxed) {
            Err(holder) if holder != thread => self.wait(thread),
            Ok(previous) | Err(previous) => previous,
        };
        Held { stripe: self, previous, _gate: gate }
    }

    #[cold]
    fn wait(&self, thread: usize) -> usize {
        spin_until(|| {
            self.0.load(Relaxed) == 0
                && self.0.compare_exchange(0, thread, Acquire, Relaxed).is_ok()
        });
        0
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        self.stripe.0.store(self.previous, Release);
    }
}

/// What a setter stores.
#[derive(Clone, Copy)]
pub enum Keeping {
    Reference,
    Copy,
    MutableCopy,
}

/// An instance variable that holds a strong reference.
#[derive(Clone, Copy)]
pub struct Variable(*mut Id);

impl Variable {
    /// # Safety
    /// The object must have such a variable at that offset.
    #[inline]
    pub unsafe fn at(object: Object, offset: isize) -> Variable {
        Variable(object.as_ptr::<Id>().wrapping_byte_offset(offset))
    }

    #[inline]
    pub fn get(self) -> Id {
        // SAFETY: the promise that was made to `at`.
        unsafe { self.0.read() }
    }

    #[inline]
    pub fn get_atomically(self) -> Option<Strong> {
        let _held = OBJECTS.of(self.0).lock();
        Strong::retain(self.get()?)
    }

    #[inline(always)]
    pub fn set(self, value: Id, keeping: Keeping, is_atomic: bool) {
        // SAFETY: that is the type of both copying methods.
        let copy = |method| unsafe { send(value?, method, (ptr::null::<c_void>(),)) };
        let new = match keeping {
            Keeping::Reference if !is_atomic && self.get() == value => return,
            Keeping::Reference => value.and_then(retain),
            Keeping::Copy => copy(known::COPY_WITH_ZONE),
            Keeping::MutableCopy => copy(known::MUTABLE_COPY_WITH_ZONE),
        };
        let held = is_atomic.then(|| OBJECTS.of(self.0).lock());
        // SAFETY: the promise that was made to `at`.
        let old = unsafe { self.0.replace(new) };
        drop(held);
        if let Some(old) = old {
            release(old);
        }
    }
}

/// Copies a struct, atomically with respect to each of `variables`, of which there are at most two.
///
/// # Safety
/// Both pointers must be valid for `size` bytes.
#[inline]
pub unsafe fn copy_struct(
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    variables: [Option<*const c_void>; 2],
) {
    let mut stripes = variables.map(|variable| variable.map(|variable| STRUCTS.of(variable)));
    // One order for all threads.
    stripes.sort_unstable_by_key(|stripe| stripe.map(ptr::from_ref));
    let _first = stripes[0].map(Stripe::lock);
    let _second = stripes[1].map(Stripe::lock);
    // SAFETY: the caller's promise.
    unsafe { to.cast::<u8>().copy_from(from.cast(), size) }
}

/// Runs the compiler's function that copies a C++ value to or from `variable`.
pub fn with_cxx_value(variable: *const c_void, copy: impl FnOnce()) {
    let _held = CXX_VALUES.of(variable).lock();
    copy();
}
