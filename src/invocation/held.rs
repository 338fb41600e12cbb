//! The objects that handlers have put in a call, kept until it ends. Under ARC, a handler's own
//! reference is gone as soon as the handler returns.

use std::{mem, ptr};

use super::owned::pointer_at;
use super::{Invocation, Signature, Slot};
use crate::abi::Object;
use crate::arch::Frame;
use crate::memory::{self, Native, Strong, pool};
use crate::selector::Selector;
use crate::sys::Set;

#[derive(Default)]
pub struct HeldValues(Vec<Strong>);

impl HeldValues {
    /// Gives the objects that `work` has set as the invocation's result, if there are any.
    #[inline]
    pub fn results_set_by(invocation: &Invocation, work: impl FnOnce()) -> Option<HeldValues> {
        invocation.holds_results.set(true);
        work();
        invocation.holds_results.set(false);
        let is_any_set = !invocation.results_set.borrow().is_empty();
        is_any_set.then(|| HeldValues(invocation.results_set.take()))
    }

    /// Releases them all, unless that would end the life of the call's result. Its reference then
    /// goes to the pool; or, if the pool is all that owns it, to a caller that expects to own it.
    ///
    /// # Safety
    /// The frame must hold a call of the signature, whose result has been set.
    #[cold]
    pub unsafe fn end(mut self, signature: &Signature, selector: Selector, frame: &mut Frame) {
        if !signature.is_object(Slot::Result) {
            return;
        }
        // SAFETY: the result is a pointer.
        let result = unsafe { pointer_at(frame, &signature.plan.result) };
        let Some(index) = self.0.iter().position(|it| ptr::eq(it.get().as_ptr(), result)) else {
            return;
        };
        let result = self.0.swap_remove(index);
        drop(self);
        let count = memory::reference_count(result.get());
        if !returns_retained(selector) {
            if count == 1 {
                result.autorelease();
            }
        } else if count == 1 || count == 1 + passing_references(result.get()) {
            mem::forget(result);
        }
    }
}

/// The references to a new object that are known to end with the pool, and so cannot be meant for a
/// caller: the pool's own, and those of invocations in it.
fn passing_references(object: Object) -> usize {
    /// What a handler adds is on top, and a pool may be very long.
    const SEARCHED: usize = 256;
    let pooled = pool::newest(SEARCHED);
    let distinct: Set<Object> = pooled.iter().copied().collect();
    let invocations = distinct.iter().filter_map(Native::<Invocation>::get);
    let of_invocations: usize = invocations.map(|it| it.references_to(object)).sum();
    of_invocations + pooled.iter().filter(|&&it| it == object).count()
}

/// Whether the name puts the method in one of the families whose caller owns the result.
fn returns_retained(selector: Selector) -> bool {
    let name = selector.name();
    let mut name = name.bytes();
    while let [b'_', rest @ ..] = name {
        name = rest;
    }
    let families = ["alloc", "copy", "init", "mutableCopy", "new"];
    let mut rests = families.into_iter().filter_map(|family| name.strip_prefix(family.as_bytes()));
    rests.any(|rest| !rest.first().is_some_and(u8::is_ascii_lowercase))
}
