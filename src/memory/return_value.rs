//! Hands an autoreleased result straight to its caller.
//!
//! The callee puts the object in the pool, and notes where it is returning to. If the caller's very
//! next call is to retain the result, it takes the pool's reference back out instead.
//! A class that overrides counting is sent `autorelease` only if the result is still there when the
//! pool is popped.
//!
//! Manually counted code ends in a tail call of `objc_autorelease`, and that result can be taken too,
//! as on Apple's runtime.
//!
//! GCC's Base pops its own pools without the runtime, so a result must not be left in the
//! runtime's. There the callee reads its caller's code, and waits only if that will take the result.

use super::death::release;
use super::pool::{self, MAY_BE_NO_RESULT, Pooled, Pools};
use super::retain::{inline_count, is_dying, is_immortal, overrides_counting, retain};
use crate::abi::{Id, Object};
use crate::arch::{self, seldom};
use crate::foundation;

/// Whether the caller's next call is one of the entry points that lead to `take_from_pool`.
///
/// # Safety
/// The return address must be real.
#[inline]
unsafe fn will_take(return_address: usize) -> bool {
    unsafe extern "C-unwind" {
        fn objc_retainAutoreleasedReturnValue(value: Id) -> Id;
        fn objc_claimAutoreleasedReturnValue(value: Id) -> Id;
        fn objc_unsafeClaimAutoreleasedReturnValue(value: Id) -> Id;
    }
    let takers = [
        objc_retainAutoreleasedReturnValue,
        objc_claimAutoreleasedReturnValue,
        objc_unsafeClaimAutoreleasedReturnValue,
    ];
    // SAFETY: the return address is real.
    unsafe { arch::passes_result_to(return_address, takers.map(|it| it as usize)) }
}

/// Autoreleases a function's result, in a way that its caller can undo.
///
/// # Safety
/// The caller must own a reference, which passes to the pool, and must give a real return address.
pub unsafe extern "C-unwind" fn autorelease(object: Id, return_address: usize) -> Id {
    #[inline(never)]
    unsafe extern "C-unwind" fn slowly(object: Object, return_address: usize) -> Id {
        let (can_wait, awaits_message) = if foundation::current().pools.is_some() {
            // SAFETY: the return address is real.
            (unsafe { will_take(return_address) }, false)
        } else {
            (!is_immortal(object) && !is_dying(object), overrides_counting(object))
        };
        // SAFETY: either way the caller's reference passes on.
        unsafe {
            if !can_wait {
                return pool::autorelease(object);
            }
            offer(Pooled::new(object, awaits_message), return_address)
        }
    }
    let Some(result) = object.filter(|it| !it.is_tagged()) else { return object };
    // SAFETY: either way the caller's reference passes on, and the return address is real.
    unsafe {
        if seldom(!is_ordinary(result)) {
            return slowly(result, return_address);
        }
        offer(Pooled::new(result, false), return_address)
    }
}

/// For `objc_autorelease`, whose object is a function's result only if that was a tail call.
///
/// # Safety
/// The caller must own a reference, which passes to the pool, and must give a real return address.
pub unsafe extern "C-unwind" fn autorelease_any(object: Id, return_address: usize) -> Id {
    #[inline(never)]
    unsafe extern "C-unwind" fn slowly(object: Object) -> Id {
        // SAFETY: the caller's reference passes on.
        unsafe { pool::autorelease(object) }
    }
    let object = object?;
    // SAFETY: either way the caller's reference passes on.
    unsafe {
        if seldom(!is_ordinary(object)) {
            return slowly(object);
        }
        offer(Pooled::new(object, false), return_address | MAY_BE_NO_RESULT)
    }
}

/// Whether the object is alive, has default counting, and goes into the runtime's own pool.
#[inline]
fn is_ordinary(object: Object) -> bool {
    inline_count(&object).is_some_and(|it| !it.is_dying()) && foundation::current().pools.is_none()
}

/// # Safety
/// The object must bring a reference.
#[inline]
unsafe fn offer(result: Pooled, returned_to: usize) -> Id {
    // Growing the stack in a function of its own lets the callers save no registers.
    #[cold]
    #[inline(never)]
    unsafe extern "C-unwind" fn with_room(result: Pooled, returned_to: usize) -> Id {
        // SAFETY: reserving runs no other code, and the object brings a reference.
        unsafe {
            Pools::current().with(|all| all.reserve(1));
            offer(result, returned_to)
        }
    }
    // SAFETY: the object brings a reference, and is pushed once.
    unsafe {
        let has_room = |pools: &&Pools| pools.with(|all| all.len() != all.capacity());
        let Some(pools) = Pools::existing().filter(has_room) else {
            return with_room(result, returned_to);
        };
        pools.with(|all| all.push(result));
        pools.result_returned_to.set(returned_to);
    }
    Some(result.object())
}

/// # Safety
/// The return address must be real.
pub unsafe extern "C-unwind" fn retain_and_autorelease(object: Id, return_address: usize) -> Id {
    // SAFETY: the pool gets the reference that is added here.
    unsafe { autorelease(object.and_then(retain), return_address) }
}

/// Takes the pool's reference, if the call just before this one put it there. The addresses prove
/// that no code ran in between, which might rely on the pool to keep the object alive.
///
/// # Safety
/// The return address must be real.
#[inline(always)]
unsafe fn take_from_pool(object: Object, return_address: usize) -> bool {
    let Some(pools) = Pools::existing() else { return false };
    let returned_to = pools.result_returned_to.take();
    let must_stay = || (foundation::current().needs_pool)(object);
    // SAFETY: both are return addresses, or the first is zero; and popping runs no other code.
    unsafe {
        arch::is_next_call(returned_to & !MAY_BE_NO_RESULT, return_address)
            && !(returned_to & MAY_BE_NO_RESULT != 0 && must_stay())
            && pools.with(|all| all.pop_if(|top| top.object() == object)).is_some()
    }
}

/// For a hooked call, whose method has just returned `result` to that address: the pool's reference
/// to it, if that is still to be had.
///
/// # Safety
/// No other code may have run since the method returned.
#[inline]
pub unsafe fn take_over(result: usize, return_address: usize) -> Id {
    let pools = Pools::current();
    if pools.result_returned_to.get() != return_address {
        return None;
    }
    arch::less_common();
    pools.result_returned_to.set(0);
    // SAFETY: popping runs no other code.
    unsafe { pools.with(|all| all.pop_if(|top| top.object().address() == result)) }
        .map(Pooled::object)
}

/// For a caller that wants to own the result.
///
/// # Safety
/// The return address must be real.
pub unsafe extern "C-unwind" fn accept(object: Id, return_address: usize) -> Id {
    // SAFETY: the return address is real.
    if unsafe { take_from_pool(object?, return_address) } { object } else { retain(object?) }
}

/// For a caller that does not want to own the result.
///
/// # Safety
/// The return address must be real.
pub unsafe extern "C-unwind" fn discard(object: Id, return_address: usize) -> Id {
    // SAFETY: the return address is real, and the reference that ends was the pool's.
    unsafe {
        if take_from_pool(object?, return_address) {
            release(object?);
        }
    }
    object
}
