//! Autorelease pools: one stack of objects for each thread. A pool is a depth in that stack.

use std::cell::{Cell, UnsafeCell};
use std::ffi::c_void;
use std::ptr;

use super::FoundationPools;
use super::strong::{self, inline_count};
use crate::abi::{Id, Object};
use crate::arch;
use crate::sys::Thread;

/// A stack that has held more gives the memory back once it is mostly empty.
const KEPT_CAPACITY: usize = 16 * 1024;

#[derive(Default)]
pub struct Pools {
    objects: UnsafeCell<Vec<Object>>,
    /// Where the function that put the top object there was returning to, if it said so.
    offered_to: Cell<usize>,
}

impl Pools {
    #[inline]
    fn current() -> &'static Pools {
        &Thread::current().locals.pools
    }

    /// `work` must run none of the program's code.
    #[inline]
    fn with<T>(&self, work: impl FnOnce(&mut Vec<Object>) -> T) -> T {
        // SAFETY: only this thread comes here, and not again until `work` returns.
        work(unsafe { &mut *self.objects.get() })
    }

    /// Releases all above `depth`, and all that their deallocation adds.
    pub fn drain(&self, depth: usize) {
        self.offered_to.set(0);
        while let Some(object) = self.with(|all| if all.len() > depth { all.pop() } else { None }) {
            strong::release(object);
        }
        self.with(|all| {
            if all.capacity() > KEPT_CAPACITY && all.len() < all.capacity() / 4 {
                all.shrink_to(KEPT_CAPACITY.max(all.len() * 2));
            }
        });
    }
}

#[inline]
pub fn add(object: Object) {
    if let Some(pools) = FoundationPools::in_use() {
        return pools.add(object);
    }
    Pools::current().with(|all| all.push(object));
}

/// Gives a token that is never null.
#[inline]
pub fn push() -> *mut c_void {
    if let Some(pools) = FoundationPools::in_use() {
        return pools.push();
    }
    ptr::without_provenance_mut(Pools::current().with(|all| all.len()) + 1)
}

#[inline]
pub fn pop(token: *mut c_void) {
    if FoundationPools::gave(token) {
        FoundationPools::pop(token);
    } else if let Some(depth) = token.addr().checked_sub(1) {
        Pools::current().drain(depth);
    }
}

/// Whether all that was added since the token was given has been taken out.
pub fn is_gone(token: *mut c_void) -> bool {
    Pools::current().with(|all| all.len()) < token.addr()
}

/// Autoreleases a function's result, in a way that its caller can undo.
pub extern "C-unwind" fn offer_result(object: Id, return_address: usize) -> Id {
    let object = object?;
    if inline_count(object).is_none() || FoundationPools::in_use().is_some() {
        return strong::autorelease(object);
    }
    let pools = Pools::current();
    pools.with(|all| all.push(object));
    pools.offered_to.set(return_address);
    Some(object)
}

/// Takes the pool's reference if the call just before this one offered it. The addresses prove that
/// no code ran in between, which might rely on the pool to keep the object alive.
#[inline]
fn take_offer(object: Object, return_address: usize) -> bool {
    let pools = Pools::current();
    // SAFETY: both are return addresses, or the first is zero.
    let is_next_call = unsafe { arch::is_next_call(pools.offered_to.take(), return_address) };
    is_next_call && pools.with(|all| all.pop_if(|top| *top == object)).is_some()
}

pub extern "C-unwind" fn retain_and_offer_result(object: Id, return_address: usize) -> Id {
    offer_result(object.and_then(strong::retain), return_address)
}

pub extern "C-unwind" fn retain_result(object: Id, return_address: usize) -> Id {
    if take_offer(object?, return_address) { object } else { strong::retain(object?) }
}

/// For a caller that does not want to own the result.
pub extern "C-unwind" fn discard_result(object: Id, return_address: usize) -> Id {
    if take_offer(object?, return_address) {
        strong::release(object?);
    }
    object
}
