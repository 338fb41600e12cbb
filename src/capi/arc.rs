//! `objc-arc.h`: the entry points of automatic reference counting.

use std::ffi::c_void;

use super::convert::*;
use super::*;
use crate::arch;
use crate::memory::{self, pool};

/// Adds a reference, and returns the object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retain(value: id) -> id {
    memory::retain(value?)
}

/// Takes a reference away. The last one sends `dealloc`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_release(value: id) {
    if let Some(object) = value {
        memory::release(object);
    }
}

/// Hands a reference to this thread's innermost pool. With no pool, it lasts until the thread ends.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_autorelease(value: id) -> id {
    memory::autorelease(value?)
}

/// Retains, then autoreleases.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retainAutorelease(value: id) -> id {
    memory::retain_and_autorelease(value?)
}

/// Copies a block to the heap, or adds a reference to one that is there.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retainBlock(value: BlockId) -> id {
    value.and_then(|block| answer(|| Ok(Some(block.copy()?.into_raw()))))
}

/// Retains the value, stores it, and releases the variable's old one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_storeStrong(location: Option<&mut id>, value: id) {
    answer(|| {
        memory::store_strong(given(location, "variable")?, value);
        Ok(())
    })
}

/// Begins a pool, and returns the token that ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_autoreleasePoolPush() -> *mut c_void {
    pool::push()
}

/// Releases all that this thread has autoreleased since the token was given.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_autoreleasePoolPop(token: *mut c_void) {
    pool::pop(token)
}

/// Autoreleases a function's result, unless its caller takes the reference over at once.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_autoreleaseReturnValue(value: id) -> id {
    arch::with_return_address!(pool::offer_result, 1)
}

/// Retains, then does the same.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retainAutoreleaseReturnValue(value: id) -> id {
    arch::with_return_address!(pool::retain_and_offer_result, 1)
}

/// Takes over the reference of a result that was just returned so, or else retains it.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retainAutoreleasedReturnValue(value: id) -> id {
    arch::with_return_address!(pool::retain_result, 1)
}

/// Releases a result that was just returned so, and otherwise does nothing.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_unsafeClaimAutoreleasedReturnValue(value: id) -> id {
    arch::with_return_address!(pool::discard_result, 1)
}

/// Makes uninitialized memory a weak variable. End it with `objc_destroyWeak`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_initWeak(location: *mut id, value: id) -> id {
    // SAFETY: the caller vouches for the variable.
    unsafe { weak(location) }?.init(value)
}

/// Ends a weak variable, before its memory goes.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_destroyWeak(location: *mut id) {
    // SAFETY: the caller vouches for the variable.
    if let Some(variable) = unsafe { weak(location) } {
        variable.store(None);
    }
}

/// The object in a weak variable, with a reference that the caller owns; or nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_loadWeakRetained(location: *mut id) -> id {
    // SAFETY: the caller vouches for the variable.
    unsafe { weak(location) }?.load_retained()
}

/// Makes `to` a weak variable with the value of `from`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyWeak(to: *mut id, from: *mut id) {
    // SAFETY: the caller vouches for the variables.
    if let Some((to, from)) = unsafe { weak(to).zip(weak(from)) } {
        to.init_from(from);
    }
}

/// Likewise, and sets `from` to nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_moveWeak(to: *mut id, from: *mut id) {
    // SAFETY: the caller vouches for the variables.
    if let Some((to, from)) = unsafe { weak(to).zip(weak(from)) } {
        to.init_from(from);
        from.store(None);
    }
}
