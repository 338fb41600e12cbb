//! Recursive spin locks, each shared by the addresses that hash to it. They are for sections of a
//! few instructions that may call the program's code, which may take the same lock again.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::fork::{self, Gate};
use super::futex::spin_until;
use super::{Thread, tsan};

/// Which of `COUNT` places, a power of two, an address belongs to. This is Fibonacci hashing, which
/// spreads addresses that are evenly spaced.
#[inline]
pub fn index_of<const COUNT: usize>(address: usize) -> usize {
    address.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - COUNT.ilog2())
}

/// The thread that holds the lock, or null. Each has a cache line to itself.
#[repr(align(64))]
pub struct Stripe(AtomicPtr<Thread>);

pub struct Stripes<const COUNT: usize>([Stripe; COUNT]);

impl<const COUNT: usize> Stripes<COUNT> {
    pub const fn new() -> Self {
        Stripes([const { Stripe(AtomicPtr::new(ptr::null_mut())) }; COUNT])
    }

    #[inline]
    pub fn of<T>(&self, address: *const T) -> &Stripe {
        &self.0[index_of::<COUNT>(address.addr())]
    }
}

pub struct StripeGuard<G = Gate> {
    stripe: &'static Stripe,
    /// Only this guard unlocks, so the guards of one stripe can be dropped in any order.
    is_outermost: bool,
    _gate: G,
}

impl Stripe {
    #[inline]
    pub fn lock(&'static self) -> StripeGuard {
        self.lock_inside(Gate::enter())
    }

    /// For a section that a fork may cut short at any point, and so need not wait for. The child
    /// takes the lock over.
    #[inline]
    pub fn lock_outside_gate(&'static self) -> StripeGuard<()> {
        self.lock_inside(())
    }

    #[inline]
    fn lock_inside<G>(&'static self, gate: G) -> StripeGuard<G> {
        let thread = ptr::from_ref(Thread::current()).cast_mut();
        let holder = self.0.compare_exchange(ptr::null_mut(), thread, AcqRel, Relaxed).err();
        if holder.is_some_and(|holder| holder != thread) {
            self.wait(thread);
        }
        tsan::acquire(self);
        StripeGuard { stripe: self, is_outermost: holder != Some(thread), _gate: gate }
    }

    #[cold]
    fn wait(&self, thread: *mut Thread) {
        fork::notice_child();
        spin_until(|| {
            let holder = self.0.load(Acquire);
            // SAFETY: the records of threads are never freed.
            unsafe { holder.as_ref() }.is_none_or(Thread::was_lost_in_fork)
                && self.0.compare_exchange(holder, thread, AcqRel, Relaxed).is_ok()
        });
    }
}

impl<G> Drop for StripeGuard<G> {
    #[inline]
    fn drop(&mut self) {
        if self.is_outermost {
            tsan::release(self.stripe);
            self.stripe.0.store(ptr::null_mut(), Release);
        }
    }
}
