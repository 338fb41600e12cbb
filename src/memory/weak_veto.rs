//! libobjc2's variable by which a program vetoes weak loads of objects that count for themselves. A
//! weak load reads it, so it is here.

#![allow(non_upper_case_globals)]

use super::retain::{count_or_add, overrides_counting, retain};
use crate::abi::Object;
use crate::abi::c_names::id;

/// If set, it is asked at a weak load of an object whose class overrides `retain`, `release` or
/// `autorelease`. It gives the object, or nil if that is being deallocated.
#[unsafe(no_mangle)]
pub static mut _objc_weak_load: Option<unsafe extern "C-unwind" fn(object: id) -> id> = None;

/// Whether the object was retained; nothing if the variable has no say. Such a class may still keep
/// its count in the runtime, so a reference is held there while it is sent `retain`.
pub(super) fn try_retain(object: Object) -> Option<bool> {
    // SAFETY: the variable is set as a library loads, before other threads have its objects.
    let veto = unsafe { _objc_weak_load }.filter(|_| overrides_counting(object))?;
    let count = count_or_add(&object)?;
    // SAFETY: the program set the variable to a function of its type.
    if unsafe { veto(Some(object)) }.is_none() || !count.try_increment() {
        return Some(false);
    }
    retain(object);
    count.decrement();
    Some(true)
}
