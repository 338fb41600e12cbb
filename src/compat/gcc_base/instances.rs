//! Tells the search for instances of the births and the last releases of Base's objects.
//!
//! `NSObject`'s `release` lowers the count with code that is inlined in Base, and leaves no sign of
//! a last release. So the method is replaced by one that does the same, and leaves one.

use std::ffi::c_void;
use std::mem;

use super::{decrement, extra_count, release_guard};
use crate::abi::{Class, Imp, Object, Sel};
use crate::compat::original::Original;
use crate::dispatch::send;
use crate::exception::unwinder;
use crate::foundation;
use crate::loader::symbols;
use crate::memory::{foreign, side_table, weak};
use crate::selector::known;

static RELEASE: Original = Original::new();

/// Gives the root's new `release`.
pub fn replace_release(root: Class) -> Imp {
    type Release = unsafe extern "C-unwind" fn(Object, Sel);
    // SAFETY: a send calls it with the method's own arguments.
    let imp = unsafe { mem::transmute::<Release, Imp>(release) };
    RELEASE.replace_own(root, c"release", imp);
    imp
}

/// # Safety
/// `release` and `NSDecrementExtraRefCountWasZero` must have been replaced.
pub unsafe fn record_births(base: *const c_void) {
    if let Some(allocate) = symbols::defined_beside(base, "NSAllocateObject")
        && let Some(code) = unwinder::function_around(allocate.addr().get())
    {
        // SAFETY: the function gives a class only to the object that it makes. Those two end all
        // references, and `NSDeallocateObject` calls `object_setClass`.
        unsafe { foreign::set_allocator(code) };
    }
}

/// # Safety
/// The sender must own a reference to an object of Base's, which ends.
unsafe extern "C-unwind" fn release(object: Object, _: Sel) {
    if extra_count::is_checked() {
        decrement::check_for_double_release(object);
    }
    // SAFETY: Base allocated the object. `dealloc` takes and returns nothing, and is sent once.
    unsafe {
        let count = extra_count::of(object);
        if count.release_if_shared()
            || release_guard::was_bypassed(object)
                && !release_guard::begin_last_release(object, || count.release_if_shared())
        {
            return;
        }
        if foreign::release(object, count) {
            // From 1.31 on, Base calls `objc_delete_weak_refs` here.
            if side_table::is_used() && foundation::current().moves_weak_variables {
                weak::clear_references(object);
            }
            send(object, known::DEALLOC, ())
        }
    }
}
