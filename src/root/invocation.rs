//! `NSInvocation`.

use std::ffi::c_void;

use super::define::Methods;
use crate::abi::{Bool, Id, Imp, Object, Sel};
use crate::exception::misuse;
use crate::invocation::{Engine, Invocation, Signature, Slot};
use crate::memory::Native;
use crate::sys::{Result, refusal};

built_in!(NS_INVOCATION exported as "NSInvocation" {
    name: c"NSInvocation",
    instance_size: size_of::<Native<Invocation>>(),
    instance_methods: &[INSTANCE],
    class_methods: &[CLASS],
});

#[inline]
fn with<T: Default>(this: Object, work: impl FnOnce(&Invocation) -> Result<T>) -> T {
    Invocation::from_object(this).and_then(work).map_err(misuse).unwrap_or_default()
}

/// As in Foundation, a message to nil is no misuse; the reason is only recorded.
#[inline]
fn invoke(
    this: Object,
    target: impl Fn(&Invocation) -> Id,
    how: impl FnOnce(&Invocation) -> Result<()>,
) {
    with(this, |it| match how(it) {
        Err(reason) if target(it).is_none() => {
            reason.record();
            Ok(())
        }
        outcome => outcome,
    });
}

/// Foundation takes index -1 for the result.
fn slot(index: isize) -> Slot {
    if index == -1 { Slot::Result } else { Slot::Argument(index as usize) }
}

fn get(this: Object, slot: Slot, buffer: *mut c_void) {
    // SAFETY: the caller vouches for the buffer.
    with(this, |it| unsafe { it.get(slot, buffer.cast()) });
}

fn set(this: Object, slot: Slot, value: *mut c_void) {
    // SAFETY: the caller vouches for the value.
    with(this, |it| unsafe { it.set(slot, value.cast()) });
}

static CLASS: Methods = methods! {
    fn c"invocationWithMethodSignature:"(_, signature: Id) -> Id {
        let signature = signature.ok_or_else(|| refusal!("the signature of an invocation is nil"));
        let made = signature.and_then(Signature::from_object).and_then(Invocation::create);
        made.map_err(misuse).ok()?.0.autorelease()
    }
};

static INSTANCE: Methods = methods! {
    fn c".cxx_destruct"(this) { Native::<Invocation>::clear(this) }
    fn c"methodSignature"(this) -> Id { with(this, |it| it.signature.object().map(Some)) }
    fn c"target"(this) -> Id { with(this, |it| Ok(it.target())) }
    fn c"setTarget:"(this, target: Id) { with(this, |it| it.set_target(target)) }
    fn c"selector"(this) -> Option<Sel> { with(this, |it| Ok(it.selector().map(|s| s.canonical().into()))) }
    fn c"setSelector:"(this, selector: Option<Sel>) { with(this, |it| it.set_selector(selector)) }
    fn c"getArgument:atIndex:"(this, buffer: *mut c_void, index: isize) { get(this, slot(index), buffer) }
    fn c"setArgument:atIndex:"(this, value: *mut c_void, index: isize) { set(this, slot(index), value) }
    fn c"getReturnValue:"(this, buffer: *mut c_void) { get(this, Slot::Result, buffer) }
    fn c"setReturnValue:"(this, value: *mut c_void) { set(this, Slot::Result, value) }
    fn c"retainArguments"(this) { with(this, |it| { it.retain_arguments(); Ok(()) }) }
    fn c"argumentsRetained"(this) -> Bool { with(this, |it| Ok(it.retains_arguments().into())) }
    fn c"invoke"(this) { invoke(this, Invocation::target, |it| it.invoke(Engine::Best)) }
    fn c"invokeWithTarget:"(this, target: Id) { invoke(this, |_| target, |it| it.invoke_with_target(target)) }
    fn c"invokeUsingIMP:"(this, imp: Option<Imp>) {
        with(this, |it| it.call(imp.ok_or_else(|| refusal!("the IMP to invoke is NULL"))?, Engine::Best))
    }
};
