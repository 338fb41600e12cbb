//! `NSProxy`: a root class that answers as little as it can, so that the rest is forwarded.

use super::aspects::{HOOK_CLASS, HOOK_OBJECT};
use super::define::{Definition, Methods, methods};
use super::object::{
    COUNTING, FORWARDING, IDENTITY, INTROSPECTION, LIFE_CYCLE, ROOT_CLASS, refuse_invocation,
};
use crate::abi::{Bool, Class, Id, Object, Sel};
use crate::arch::Returning;
use crate::dispatch::Arguments;
use crate::model::Protocol;
use crate::model::built_in_class;
use crate::selector::Selector;

built_in_class!(NS_PROXY, exported "NSProxy", size_of::<Class>());

pub static CLASSES: [Definition; 1] = [Definition {
    superclass: None,
    instance_methods: &[PROXY, IDENTITY, COUNTING, LIFE_CYCLE, HOOK_OBJECT],
    class_methods: &[ROOT_CLASS, IDENTITY, COUNTING, INTROSPECTION, FORWARDING, HOOK_CLASS],
    protocols: &[c"NSObject"],
    ..Definition::of(&NS_PROXY)
}];

/// These questions are about the real object, although the proxy has methods for them.
fn pass_on<T>(this: Object, question: &'static std::ffi::CStr, argument: T) -> Bool {
    let selector = Selector::named(question);
    // SAFETY: each question takes one pointer and gives a BOOL.
    unsafe { (argument,).call(Returning::Registers.forward(), this, selector) }
}

static PROXY: Methods = methods! {
    fn c"isProxy"(_) -> Bool { 1 }
    fn c"isKindOfClass:"(this, class: Option<Class>) -> Bool { pass_on(this, c"isKindOfClass:", class) }
    fn c"isMemberOfClass:"(this, class: Option<Class>) -> Bool { pass_on(this, c"isMemberOfClass:", class) }
    fn c"respondsToSelector:"(this, selector: Option<Sel>) -> Bool {
        pass_on(this, c"respondsToSelector:", selector)
    }
    fn c"conformsToProtocol:"(this, protocol: Option<Protocol>) -> Bool {
        pass_on(this, c"conformsToProtocol:", protocol)
    }
    fn c"methodSignatureForSelector:"(_, _: Option<Sel>) -> Id { None }
    fn c"forwardInvocation:"(this, invocation: Id) { refuse_invocation(this, invocation) }
};
