//! Key-value observing in Base 1.28 and 1.31, as GCC builds them, moves an object to a subclass of
//! what `class` answers. The object would lose a dynamic subclass that hides itself, and with it the
//! hooks of Aspects or ReactiveObjC, or the stubs of a partial mock. So that is refused.

use std::ffi::c_void;

use crate::abi::{Class, ClassFlags, Id, Object};
use crate::compat::original::Original;
use crate::dispatch::send;
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::root::{Methods, methods};
use crate::selector::known;
use crate::sys::refusal;

static ORIGINAL: Original = Original::new();

static ADAPTER: Methods = methods! {
    fn c"addObserver:forKeyPath:options:context:"(
        this, observer: Id, path: Id, options: usize, context: *mut c_void
    ) {
        if let Some(class) = class_to_be_lost(this) {
            raise(INVALID_ARGUMENT, refusal!(
                "this GNUstep Base would discard the class {class} to observe {this:p}: add the \
                 observer first, hook with objrt's functions, or use the Base of make gnustep"
            ));
        }
        // SAFETY: the method takes these arguments and returns nothing.
        unsafe { ORIGINAL.call(this, (observer, path, options, context)) }
    }
};

fn class_to_be_lost(object: Object) -> Option<Class> {
    // objrt's own hooks follow an object to any class.
    let class = object.class().skipping(ClassFlags::HIDDEN);
    let is_observed = || class.ancestry().any(|it| it.name.bytes().starts_with(b"GSKVO"));
    if class.is_meta() || class.is(ClassFlags::COMPILED) || is_observed() {
        return None;
    }
    // SAFETY: `class` takes no arguments and returns a class.
    let stated: Class = unsafe { send::<Option<Class>>(object, known::CLASS, ()) }?;
    (!stated.inherits_from(class)).then_some(class)
}

/// Takes Base's `NSObject`.
pub fn adapt(root: Class) {
    ORIGINAL.replace(Some(root), &ADAPTER[0]);
}
