//! Recursive spin locks, each shared by the addresses that hash to it. They are for sections of a
//! few instructions that may call the program's code, which may take the same lock again.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::Thread;
use super::fork::Gate;
use super::futex::spin_until;

/// The thread that holds the lock, or zero. Each has a cache line to itself.
#[repr(align(64))]
pub struct Stripe(AtomicUsize);

/// `COUNT` is a power of two.
pub struct Stripes<const COUNT: usize>([Stripe; COUNT]);

impl<const COUNT: usize> Stripes<COUNT> {
    pub const fn new() -> Self {
        Stripes([const { Stripe(AtomicUsize::new(0)) }; COUNT])
    }

    /// Fibonacci hashing, which spreads addresses that are evenly spaced.
    #[inline]
    pub fn of<T>(&self, address: *const T) -> &Stripe {
        let hash = address.addr().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &self.0[hash >> (usize::BITS - COUNT.ilog2())]
    }
}

pub struct StripeGuard {
    stripe: &'static Stripe,
    /// What to leave in the stripe: this thread again, if it already held it.
    previous: usize,
    _gate: Gate,
}

impl Stripe {
    #[inline]
    pub fn lock(&'static self) -> StripeGuard {
        let thread = Thread::current().id();
        let gate = Gate::enter();
        let previous = match self.0.compare_exchange(0, thread, Acquire, Relaxed) {
            Err(holder) if holder != thread => self.wait(thread),
            Ok(previous) | Err(previous) => previous,
        };
        StripeGuard { stripe: self, previous, _gate: gate }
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

impl Drop for StripeGuard {
    #[inline]
    fn drop(&mut self) {
        self.stripe.0.store(self.previous, Release);
    }
}
