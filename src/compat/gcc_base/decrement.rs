//! `NSDecrementExtraRefCountWasZero`, with which a class such as `NSIndexPath` or `NSBundle` lowers
//! its own count. That never reaches the guard on the root class's `release`, so the function is
//! replaced by one that keeps the guard's rules.

use std::ffi::c_void;

use super::{extra_count, pools, release_guard};
use crate::abi::{Bool, Object};
use crate::compat::symbolic;
use crate::dispatch::send;
use crate::exception::raise;
use crate::loader::divert::divert;
use crate::loader::rebind::{Rebinding, rebind};
use crate::loader::{image, symbols};
use crate::memory::{self, foreign, side_table, weak};
use crate::selector::{Selector, known};
use crate::sys::{refusal, report};

const NAME: &str = "NSDecrementExtraRefCountWasZero";

/// For a Base whose constructors have just begun, and whose count has been found. Gives false if
/// Base's function stays.
pub fn take_over(base: *const c_void) -> bool {
    let Some(bases) = symbols::defined_beside(base, NAME).filter(|_| !image::is_program(base))
    else {
        return false;
    };
    let (from, to) = (bases.addr().get(), decrement as *const () as usize);
    // A jump also catches a symbolic Base's own calls, and spares a search of every image.
    // SAFETY: ours has the same interface. This runs in one of Base's constructors.
    let outcome = unsafe {
        match divert(from, to) {
            Err(_) if !symbolic::is_base(base) => rebind(&[Rebinding { from, to }]),
            outcome => outcome,
        }
    };
    if let Err(error) = &outcome {
        let base = image::describe(base);
        report(format_args!("{NAME} of {base} cannot be made safe for weak references: {error}"));
    }
    outcome.is_ok()
}

/// # Safety
/// The caller must own a reference to an object of Base's, which ends.
unsafe extern "C-unwind" fn decrement(object: Object) -> Bool {
    if extra_count::is_checked() {
        check_for_double_release(object);
    }
    // SAFETY: Base allocated the object, and the caller's reference keeps it.
    let count = unsafe { extra_count::of(object) };
    if count.release_if_shared()
        || !release_guard::begin_last_release(object, || count.release_if_shared())
        // SAFETY: the reference that ends is the caller's.
        || !unsafe { foreign::release(object, count) }
    {
        return 0;
    }
    if side_table::is_used() {
        // The mark also turns away a weak reference that `dealloc` makes.
        if let Some(loads) = memory::count_or_add(&object) {
            loads.mark_dying();
        }
        weak::clear_references(object);
    }
    1
}

/// What Base's function does after `+enableDoubleReleaseCheck:`.
#[cold]
pub fn check_for_double_release(object: Object) {
    let Some(&pools) = pools::POOL_CLASS.get() else { return };
    let count_pending = Selector::named(c"autoreleaseCountForObject:");
    // SAFETY: the first method takes an object and the second nothing. Each returns 32 bits or more.
    let (pending, owned): (u32, u32) = unsafe {
        (send(pools.into(), count_pending, (object,)), send(object, known::RETAIN_COUNT, ()))
    };
    if pending >= owned {
        raise(c"NSGenericException", refusal!("Release would release object too many times."));
    }
}
