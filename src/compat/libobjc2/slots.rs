//! Look-ups that give a record and not an IMP.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::SeqCst;

use super::variables::{objc_slot, objc_slot2};
use super::view::MethodView;
use crate::abi::{Class, Id, Imp, Sel};
use crate::compat::lookup;
use crate::dispatch::{self, Purpose, find_method, imp_from};
use crate::forward;
use crate::sys::Thread;

/// The class's method for a selector, with hooks. Asks no resolver.
pub fn of_class(class: Class, name: Sel) -> Option<*mut objc_slot> {
    let method = find_method(class, name.canonical())?;
    Some(lookup::thread_slot(objc_slot {
        owner: Some(method.owner()),
        cachedFor: Some(class),
        types: Some(method.types()),
        version: 0,
        method: Some(imp_from(class, method)),
        selector: Some(name),
    }))
}

/// Like `of_class`, as a slot that can be cached, with the version for which it holds.
pub fn cacheable(class: Class, name: Sel) -> (Option<*mut objc_slot2>, u64) {
    let version = dispatch::objc_method_cache_version.load(SeqCst);
    let view = |method| MethodView::of(method, imp_from(class, method));
    let view = find_method(class, name.canonical()).map(view);
    (view.map(|view| ptr::from_ref(view).cast_mut().cast()), version)
}

/// Finds what a send runs, and changes the receiver if the message is to go to another.
#[inline(always)]
pub fn imp_for_send(receiver: &mut Id, name: Option<Sel>) -> Imp {
    let cached = || dispatch::cached_implementation((*receiver)?.class(), name?);
    cached().unwrap_or_else(|| uncached_imp_for_send(receiver, name))
}

#[inline(never)]
fn uncached_imp_for_send(receiver: &mut Id, name: Option<Sel>) -> Imp {
    while let (Some(object), Some(name)) = (*receiver, name)
        && dispatch::implementation_for(object.class(), name, Some((object, Purpose::Message)))
            .is_none()
        && let Some(target) = forward::foundation_target(object, name)
    {
        *receiver = Some(target);
    }
    lookup::imp_for_receiver(*receiver, name)
}

/// Like `imp_for_send`, as a slot. One that cannot be cached has version zero, and is valid until
/// this thread asks for another.
pub fn for_send(receiver: &mut Id, name: Option<Sel>) -> (*mut objc_slot2, u64) {
    let first_receiver = *receiver;
    let method = Some(imp_for_send(receiver, name));
    if let Some((object, name)) = receiver.filter(|_| *receiver == first_receiver).zip(name)
        && let (Some(slot), version) = cacheable(object.class(), name)
    {
        return (slot, version);
    }
    let slot: &Cell<objc_slot2> = &Thread::current().locals.compat.uncacheable_slot;
    slot.set(objc_slot2 { method });
    (slot.as_ptr(), 0)
}
