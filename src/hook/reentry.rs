//! Which handlers a thread is inside, of those that must not run again from within themselves.

use std::cell::OnceCell;
use std::iter;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::sys::Thread;

/// A list of places for tokens. A place is given up by a single store and is never freed, so
/// coroutines may finish in any order and on any thread.
#[derive(Default)]
pub struct RunningHooks {
    /// Zero while the place is free.
    token: AtomicU64,
    next: OnceCell<&'static RunningHooks>,
}

impl RunningHooks {
    fn places(&self) -> impl Iterator<Item = &RunningHooks> {
        iter::successors(Some(self), |place| place.next.get().copied())
    }

    pub fn clear(&self) {
        self.places().for_each(|place| place.token.store(0, Relaxed));
    }
}

/// Says that the thread is inside a hook's handler, until `leave` is called.
#[derive(Clone, Copy)]
pub struct Inside(&'static AtomicU64);

impl Inside {
    /// Gives nothing if the thread is inside that handler already.
    #[inline(always)]
    pub fn enter(token: u64) -> Option<Inside> {
        let first = &Thread::current().locals.running_hooks;
        let is_only = first.token.load(Relaxed) == 0 && first.next.get().is_none();
        let place = if is_only { first } else { free_place(first, token)? };
        place.token.store(token, Relaxed);
        Some(Inside(&place.token))
    }

    /// Gives the token back.
    #[inline(always)]
    pub fn leave(self) -> u64 {
        let token = self.0.load(Relaxed);
        self.0.store(0, Relaxed);
        token
    }
}

#[inline(never)]
fn free_place(first: &'static RunningHooks, token: u64) -> Option<&'static RunningHooks> {
    if first.places().any(|place| place.token.load(Relaxed) == token) {
        return None;
    }
    let mut place = first;
    while place.token.load(Relaxed) != 0 {
        place = place.next.get_or_init(|| Box::leak(Box::default()));
    }
    Some(place)
}
