//! GNUstep Base's `NSInvocation` calls the method's own IMP, which would pass by its hooks, and with
//! it so would every proxy. Told that the method has no IMP, it looks one up as a send does.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::records::Compiled;
use crate::abi::Imp;
use crate::exception::unwinder::_Unwind_FindEnclosingFunction;
use crate::model::Method;
use crate::selector::SelectorFlags;

/// Where Base's code for `invokeWithTarget:` starts, whoever swizzles the method later.
static INVOKER: AtomicUsize = AtomicUsize::new(0);

pub fn note_invoker(class: Compiled) {
    if class.0.name.bytes() == b"GSFFIInvocation"
        && let Some(method) = class.methods().find(|it| it.name.bytes() == b"invokeWithTarget:")
    {
        INVOKER.store(method.imp as usize, Relaxed);
    }
}

/// The method's own IMP, for any caller but that one.
pub extern "C-unwind" fn own_imp(method: Option<Method>, return_address: usize) -> Option<Imp> {
    let is_invoker = || match INVOKER.load(Relaxed) {
        0 => false,
        invoker => _Unwind_FindEnclosingFunction(return_address) == invoker,
    };
    method
        .filter(|method| !(method.selector().is(SelectorFlags::LAYERED) && is_invoker()))
        .map(Method::imp)
}
