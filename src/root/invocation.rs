//! `NSInvocation`.

use std::ffi::c_void;

use super::define::{Definition, Methods, methods};
use crate::abi::{Bool, Id, Imp, Object, Sel};
use crate::exception::misuse;
use crate::invocation::{Engine, Invocation, Maker, NS_INVOCATION, Signature, Slot};
use crate::memory::Native;
use crate::sys::{Result, refusal};

pub static CLASSES: [Definition; 1] = [Definition {
    instance_methods: &[INVOCATION],
    class_methods: &[CLASS],
    ..Definition::of(&NS_INVOCATION)
}];

#[inline]
fn with<T: Default>(this: Object, work: impl FnOnce(&Invocation) -> Result<T>) -> T {
    Invocation::from_object(&this).and_then(work).map_err(misuse).unwrap_or_default()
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

/// # Safety
/// The buffer must be null, or have room for the value.
unsafe fn get(this: Object, slot: Slot, buffer: *mut c_void) {
    // SAFETY: the method's buffer has room for a value of the slot's type.
    with(this, |it| unsafe { it.get(slot, buffer.cast()) });
}

/// # Safety
/// The buffer must be null, or hold a value of the slot's type.
unsafe fn set(this: Object, slot: Slot, value: *mut c_void) {
    // SAFETY: the method's buffer holds a value of the slot's type.
    with(this, |it| unsafe { it.set(slot, value.cast()) });
}

static CLASS: Methods = methods! {
    fn c"invocationWithMethodSignature:"(_, signature: Id) -> Id {
        let signature = signature.ok_or_else(|| refusal!("the signature of an invocation is nil"));
        let made = signature.and_then(Signature::read).and_then(|(it, maker)| Invocation::create(it, maker));
        made.map_err(misuse).ok()?.0.autorelease()
    }
};

pub static INVOCATION: Methods = methods! {
    fn c"dealloc"(this) {
        // SAFETY: `dealloc` is the last message to an object.
        unsafe { Native::<Invocation>::dispose(this) }
    }
    fn c"methodSignature"(this) -> Id { with(this, |it| it.signature.object_by(Maker::of(this)).map(Some)) }
    fn c"target"(this) -> Id { with(this, |it| Ok(it.target())) }
    fn c"setTarget:"(this, target: Id) { with(this, |it| it.set_target(target)) }
    fn c"selector"(this) -> Option<Sel> { with(this, |it| Ok(it.selector().map(|s| s.canonical().into()))) }
    fn c"setSelector:"(this, selector: Option<Sel>) { with(this, |it| it.set_selector(selector)) }
    fn c"getArgument:atIndex:"(this, buffer: *mut c_void, index: isize) {
        // SAFETY: the sender's buffer is the size of that value.
        unsafe { get(this, slot(index), buffer) }
    }
    fn c"setArgument:atIndex:"(this, value: *mut c_void, index: isize) {
        // SAFETY: the sender's buffer is the size of that value.
        unsafe { set(this, slot(index), value) }
    }
    fn c"getReturnValue:"(this, buffer: *mut c_void) {
        // SAFETY: the sender's buffer is the size of that value.
        unsafe { get(this, Slot::Result, buffer) }
    }
    fn c"setReturnValue:"(this, value: *mut c_void) {
        // SAFETY: the sender's buffer is the size of that value.
        unsafe { set(this, Slot::Result, value) }
    }
    fn c"retainArguments"(this) { with(this, |it| { it.retain_arguments(); Ok(()) }) }
    fn c"argumentsRetained"(this) -> Bool { with(this, |it| Ok(it.retains_arguments().into())) }
    fn c"invoke"(this) {
        // SAFETY: the program gave the invocation the method's signature, and valid arguments.
        invoke(this, Invocation::target, |it| unsafe { it.invoke(Engine::Best) })
    }
    fn c"invokeWithTarget:"(this, target: Id) {
        // SAFETY: the program gave the invocation the method's signature, and valid arguments.
        invoke(this, |_| target, |it| unsafe { it.invoke_with_target(target) })
    }
    fn c"invokeUsingIMP:"(this, imp: Option<Imp>) {
        let imp = imp.ok_or_else(|| refusal!("the IMP to invoke is NULL"));
        // SAFETY: the program gave the invocation the IMP's signature, and valid arguments.
        with(this, |it| unsafe { it.call(imp?, Engine::Best) })
    }
};
