//! The steps by which a compiled class joins the runtime, whichever compiler emitted it.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::image;
use crate::abi::{Class, ClassFlags, EMPTY_CACHE, Imp, Text};
use crate::dispatch::Arguments;
use crate::exception;
use crate::model::registry;
use crate::selector::known;
use crate::sys::{Error, refusal, report};

/// Whether to load the image whose record starts with this version. A second call gives false.
pub(super) fn begin_image(version: &'static AtomicU64, supported: u64) -> bool {
    const LOADED: u64 = u64::MAX;
    let (address, found) = (ptr::from_ref(version).cast(), version.load(Relaxed));
    if found == supported {
        version.store(LOADED, Relaxed);
        image::pin(address);
        exception::enable();
    } else if found != LOADED {
        let image = image::describe(address);
        complain(refusal!("{image} is ignored: its ABI version, {found}, is unknown"));
    }
    found == supported
}

/// Replaces the compiler's flags, in a class and its metaclass, and gives each an empty cache.
#[inline]
pub fn take_over(class: Class, flags: ClassFlags) {
    for (side, flags) in [(class, flags), (class.metaclass(), flags | ClassFlags::META)] {
        side.0.flags.store(flags.bits(), Relaxed);
        side.0.cache.store(EMPTY_CACHE, Relaxed);
    }
}

/// Links a class and gives it its name. A duplicate is linked too, since its own image refers to it.
#[inline]
pub(super) fn finish(class: Class, superclass: Option<Class>) {
    let metaclass = class.metaclass();
    class.link(metaclass, superclass);
    metaclass.set(ClassFlags::REGISTERED);
    class.set(ClassFlags::REGISTERED);
    if registry::reserve_name(class).is_err() {
        let first = registry::find(class.name).unwrap_or(class);
        report_duplicate(
            class.name,
            [first, class].map(|it| image::address_for(it).unwrap_or_default()),
        );
    }
}

/// Takes an address in each of the two images.
pub(super) fn report_duplicate(name: Text, images: [*const c_void; 2]) {
    let [first, second] = images.map(image::describe);
    complain(refusal!("class {name} is defined in both {first} and {second}; the first is kept"));
}

/// A constructor has no caller to refuse, so the user is told.
fn complain(reason: Error) {
    report(&reason);
    reason.record();
}

/// Calls the IMP itself: `+load` is neither inherited nor replaced by a category's, and does not
/// set off `+initialize`.
pub(super) fn call_load(class: Class, imp: Imp) {
    // SAFETY: `+load` takes no arguments and returns nothing.
    unsafe { ().call(imp, class.into(), known::LOAD) }
}
