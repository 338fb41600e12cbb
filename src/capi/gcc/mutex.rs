//! Mutexes and conditions.

use std::ffi::c_int;

use crate::capi::convert::*;
use crate::capi::*;
use crate::sys::{OrRecord, Result};

/// The result; or -1, with the reason recorded.
pub(super) fn status(work: impl FnOnce() -> Result<c_int>) -> c_int {
    work().or_record().unwrap_or(-1)
}

/// Makes a recursive mutex. The functions on mutexes, conditions and threads fail with -1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_mutex_allocate() -> OwnedMutex {
    Some(Box::default())
}

/// Waits until no other thread holds the mutex, frees it, and returns the depth at which this
/// thread then held it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_mutex_deallocate(mutex: RawMutex) -> c_int {
    status(|| {
        let mutex = given(mutex, "mutex")?;
        // SAFETY: `objc_mutex_allocate` boxed it, and the caller gives it up.
        unsafe {
            let depth = mutex.as_ref().lock();
            drop(Box::from_raw(mutex.as_ptr()));
            Ok(depth)
        }
    })
}

/// Takes the mutex, and returns how many times this thread now holds it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_mutex_lock(mutex: objc_mutex_t) -> c_int {
    status(|| Ok(given(mutex, "mutex")?.lock()))
}

/// Takes the mutex unless another thread holds it. Returns how many times this thread now holds it,
/// or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_mutex_trylock(mutex: objc_mutex_t) -> c_int {
    status(|| given(mutex, "mutex")?.try_lock())
}

/// Lets go of the mutex once, and returns how many times this thread still holds it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_mutex_unlock(mutex: objc_mutex_t) -> c_int {
    status(|| given(mutex, "mutex")?.unlock())
}

/// Makes a condition variable.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_condition_allocate() -> OwnedCondition {
    Some(Box::default())
}

/// Frees a condition that no thread is waiting on.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_condition_deallocate(condition: OwnedCondition) -> c_int {
    status(|| given(condition, "condition").map(|_| 0))
}

/// Unlocks the mutex, waits for a signal, and locks it again. This thread must hold it exactly
/// once.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_condition_wait(
    condition: objc_condition_t,
    mutex: objc_mutex_t,
) -> c_int {
    status(|| given(condition, "condition")?.wait(given(mutex, "mutex")?).map(|()| 0))
}

/// Wakes one waiting thread.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_condition_signal(condition: objc_condition_t) -> c_int {
    status(|| {
        given(condition, "condition")?.signal();
        Ok(0)
    })
}

/// Wakes every waiting thread.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_condition_broadcast(condition: objc_condition_t) -> c_int {
    status(|| {
        given(condition, "condition")?.broadcast();
        Ok(0)
    })
}
