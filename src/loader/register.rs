//! The steps by which a compiled class joins the runtime, whichever compiler emitted it.

use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Class, ClassFlags, EMPTY_CACHE, Imp};
use crate::dispatch::Arguments;
use crate::selector::known;
use crate::sys::{Error, report};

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

/// Calls the IMP itself: `+load` is neither inherited nor replaced by a category's, and does not
/// set off `+initialize`.
pub(super) fn call_load(class: Class, imp: Imp) {
    // SAFETY: `+load` takes no arguments and returns nothing.
    unsafe { ().call(imp, class.into(), known::LOAD) }
}
