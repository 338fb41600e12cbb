//! Tells which `forwardInvocation:` methods may count references themselves.
//!
//! On other runtimes a handler must. OCMock's releases the receiver of an `init`, for one. Only ARC
//! rules that out, so where a compiler does not say that it was used, the answer is yes.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Class, Object};
use crate::dispatch::find_method;
use crate::exception;
use crate::loader::{Abi, apple};
use crate::model::{Method, Ownership};
use crate::selector::known;

/// Any handler may pass its invocation on to such a class, or have that class's IMP.
static HAS_MANUAL_HANDLER: AtomicBool = AtomicBool::new(false);

fn is_compiled_in(class: Class) -> bool {
    apple::defines(class, known::FORWARD_INVOCATION.name())
}

pub fn class_loaded(class: Class) {
    if Abi::of(class) == Some(Abi::Apple) && !apple::uses_arc(class) && is_compiled_in(class) {
        HAS_MANUAL_HANDLER.store(true, Relaxed);
    }
}

fn is_known_to_use_arc(handler: Method) -> bool {
    let class = handler.owner();
    let is_swizzled = handler.imp() as usize != handler.first_imp() as usize;
    match Abi::of(class) {
        _ if is_swizzled || class.is_meta() => false,
        // A category may have been compiled in another way than its class.
        Some(Abi::Apple) => apple::uses_arc(class) && is_compiled_in(class),
        // clang marks no class for this ABI, but only ARC makes an ivar strong.
        Some(Abi::Gnustep2) => class.ivars().any(|ivar| ivar.ownership == Ownership::Strong),
        _ => false,
    }
}

pub fn may_count(receiver: Object) -> bool {
    let handler = find_method(receiver.class(), known::FORWARD_INVOCATION);
    exception::has_compiled_code()
        && (HAS_MANUAL_HANDLER.load(Relaxed) || !handler.is_some_and(is_known_to_use_arc))
}
