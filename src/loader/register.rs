//! The steps by which a compiled class joins the runtime, whichever compiler emitted it.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;

use super::image;
use crate::abi::{Class, ClassFlags, EMPTY_CACHE, Imp};
use crate::dispatch::Arguments;
use crate::model::registry;
use crate::selector::known;
use crate::sys::{Error, refusal, report};

/// Replaces the compiler's flags, in a class and its metaclass, and gives each an empty cache.
#[inline]
pub fn take_over(class: Class, flags: ClassFlags) {
    for (side, flags) in [(class, flags), (class.metaclass(), flags | ClassFlags::META)] {
        side.0.flags.store(flags.bits(), Relaxed);
        side.0.cache.store(EMPTY_CACHE, Relaxed);
    }
}

/// A constructor has no caller to refuse, so the user is told.
pub fn complain(reason: Error) {
    report(&reason);
    reason.record();
}

/// Any built-in class gives way. Fails, with a report, if another class has the name.
pub fn take_name(class: Class) -> bool {
    let is_first = registry::reserve_name(class).is_ok();
    if !is_first {
        report_duplicate(registry::find(class.name).unwrap_or(class), class.as_ptr().cast());
    }
    is_first
}

pub fn report_duplicate(first_class: Class, other_image: *const c_void) {
    let (first, second) =
        (image::describe(first_class.as_ptr().cast()), image::describe(other_image));
    complain(refusal!(
        "class {first_class} is defined in both {first} and {second}; the first is kept"
    ));
}

/// Calls the IMP itself: `+load` is neither inherited nor replaced by a category's, and does not
/// set off `+initialize`.
pub(super) fn call_load(class: Class, imp: Imp) {
    // SAFETY: `+load` takes no arguments and returns nothing.
    unsafe { ().call(imp, class.into(), known::LOAD) }
}
