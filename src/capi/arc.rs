//! `objc-arc.h`: the entry points of automatic reference counting.

use std::ffi::{c_uint, c_void};

use super::convert::*;
use super::*;
use crate::arch;
use crate::memory::{self, pool, return_value};

/// Adds a reference, and returns the object.
// A copy in `__objrt_far_retain` would be merged with this, and backtraces would show that name.
#[inline(never)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retain(value: id) -> id {
    memory::retain(value?)
}

/// Takes a reference away. The last one sends `dealloc`.
// A copy in `__objrt_far_release` would be merged with this, and backtraces would show that name.
#[inline(never)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_release(value: id) {
    if let Some(object) = value {
        // SAFETY: the C caller gives up a reference.
        unsafe { memory::release(object) };
    }
}

/// Hands a reference to this thread's innermost pool. With no pool, it lasts until the thread ends.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_autorelease(value: id) -> id {
    arch::with_return_address!(return_value::autorelease_any, 1)
}

/// Retains the object, autoreleases it, and returns it.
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
        // SAFETY: the C caller's variable owns a reference to its value.
        unsafe { memory::store_strong(given(location, "variable")?, value) };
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
    // SAFETY: the C caller got the token on this thread, and pops it once.
    unsafe { pool::pop(token) }
}

/// The objects in the innermost pool, whose token this is, in a list that ends in nil; or NULL for
/// none. They are not retained. `free` the list.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_copyPoolContents(
    token: *mut c_void,
    count: Option<&mut c_uint>,
) -> *mut UnretainedId {
    // SAFETY: the C caller got the token on this thread, and has not popped it.
    copy_list(unsafe { pool::contents(token) }.into_iter().map(Some), count)
}

/// Autoreleases a function's result, unless its caller takes the reference over at once.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_autoreleaseReturnValue(value: id) -> id {
    arch::with_return_address!(return_value::autorelease, 1)
}

/// Retains a function's result, then hands that reference to `objc_autoreleaseReturnValue`.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retainAutoreleaseReturnValue(value: id) -> id {
    arch::with_return_address!(return_value::retain_and_autorelease, 1)
}

/// Gives the caller a reference to a function's result. It takes over the one that was just passed
/// to `objc_autoreleaseReturnValue` if it can, and otherwise retains the object.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retainAutoreleasedReturnValue(value: id) -> id {
    arch::with_return_address!(return_value::accept, 1)
}

/// Another name for `objc_retainAutoreleasedReturnValue`, which newer compilers call.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_claimAutoreleasedReturnValue(value: id) -> id {
    arch::with_return_address!(return_value::accept, 1)
}

/// Accepts a function's result without owning it. If it can take over the reference that was just
/// passed to `objc_autoreleaseReturnValue`, it releases that; otherwise it does nothing.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_unsafeClaimAutoreleasedReturnValue(value: id) -> id {
    arch::with_return_address!(return_value::discard, 1)
}

/// Makes uninitialized memory a weak variable. End it with `objc_destroyWeak`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_initWeak(location: *mut id, value: id) -> id {
    // SAFETY: the C caller passes NULL or an aligned word, which `init` writes before reading.
    unsafe { weak(location) }?.init(value)
}

/// Ends a weak variable, before its memory is freed or reused.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_destroyWeak(location: *mut id) {
    // SAFETY: the C caller passes NULL or the address of a weak variable.
    if let Some(variable) = unsafe { weak(location) } {
        variable.clear();
    }
}

/// The object in a weak variable, with a reference that the caller owns; or nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_loadWeakRetained(location: *mut id) -> id {
    // SAFETY: the C caller passes NULL or the address of a weak variable.
    unsafe { weak(location) }?.load_retained()
}

/// Makes `to` a weak variable with the value of `from`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyWeak(to: *mut id, from: *mut id) {
    // SAFETY: the C caller's `to` is an aligned word and its `from` a weak variable, or NULL.
    if let Some((to, from)) = unsafe { weak(to).zip(weak(from)) } {
        to.init_from(from);
    }
}

/// Makes `to` a weak variable with the value of `from`, and sets `from` to nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_moveWeak(to: *mut id, from: *mut id) {
    // SAFETY: the C caller's `to` is an aligned word and its `from` a weak variable, or NULL.
    if let Some((to, from)) = unsafe { weak(to).zip(weak(from)) } {
        to.take_from(from);
    }
}
