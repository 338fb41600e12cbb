//! `NSObject`, and the methods that it shares with `NSProxy`.

use std::ffi::{CStr, c_void};
use std::ptr;

use super::define::{Definition, Methods, Oneway, Zone, methods};
use super::{aspects, string};
use crate::abi::{Bool, Class, ClassFlags, Id, Imp, Object, Sel};
use crate::dispatch::{self, Arguments, send, send_if_implemented};
use crate::exception::misuse;
use crate::invocation::Signature;
use crate::memory::{self, birth, death};
use crate::model::Protocol;
use crate::model::built_in_class;
use crate::selector::{Selector, known};
use crate::sys::{OrRecord, refusal};
use crate::{arch, forward};

built_in_class!(NS_OBJECT, exported "NSObject", size_of::<Class>(), RESERVES_NAME);
// The class of a tagged value whose tag has no class of its own.
built_in_class!(TAGGED_VALUE, "ObjrtTaggedValue", size_of::<Class>(), IMMORTAL);

pub static CLASSES: [Definition; 2] = [
    Definition {
        superclass: None,
        instance_methods: &[
            IDENTITY,
            COUNTING,
            INTROSPECTION,
            FORWARDING,
            LIFE_CYCLE,
            INSTANCE,
            aspects::HOOK_OBJECT,
        ],
        class_methods: &[
            ROOT_CLASS,
            CLASS,
            IDENTITY,
            COUNTING,
            INTROSPECTION,
            FORWARDING,
            aspects::HOOK_CLASS,
        ],
        protocols: &[c"NSObject"],
        ..Definition::of(&NS_OBJECT)
    },
    Definition::of(&TAGGED_VALUE),
];

/// What `-class` says, which a mock or a dynamic subclass may override.
fn class_of(object: Object) -> Class {
    let actual = object.class();
    if actual.is_meta() {
        return actual;
    }
    // SAFETY: `class` takes no arguments and returns a class.
    unsafe { send::<Option<Class>>(object, known::CLASS, ()) }.unwrap_or(actual)
}

fn perform(this: Object, selector: Option<Sel>, arguments: impl Arguments) -> Id {
    let selector = selector.ok_or_else(|| refusal!("performSelector: was given a NULL selector"));
    // SAFETY: `performSelector:` may be used only for a method that takes and returns objects.
    unsafe { send(this, selector.map_err(misuse).ok()?.canonical(), arguments) }
}

fn implementation(class: Class, selector: Option<Sel>) -> Option<Imp> {
    Some(dispatch::implementation(class, selector?.canonical()).unwrap_or(arch::_objc_msgForward))
}

fn responds(class: Class, selector: Option<Sel>) -> Bool {
    selector.is_some_and(|selector| dispatch::responds(class, selector.canonical())).into()
}

fn signature(class: Class, selector: Option<Sel>) -> Id {
    let method = dispatch::resolve_method(class, selector?.canonical())?;
    Signature::intern(method.types()).and_then(Signature::object).or_record()
}

fn in_default_zone(this: Object, with_zone: Selector) -> Id {
    // SAFETY: each such method takes a zone and returns an object.
    unsafe { send(this, with_zone, (ptr::null::<c_void>(),)) }
}

/// # Safety
/// The class's instances must have an initializer of that name, which takes these arguments.
pub(super) unsafe fn make_autoreleased(
    class: Object,
    initializer: &'static CStr,
    arguments: impl Arguments,
) -> Id {
    // SAFETY: both methods return an object that the caller owns, and the second takes these.
    unsafe {
        let new = send::<Id>(class, known::ALLOC, ())?;
        memory::autorelease(send::<Id>(new, Selector::named(initializer), arguments)?)
    }
}

pub(super) fn refuse_invocation(this: Object, invocation: Id) {
    // It is asked, since it may be a Foundation's.
    // SAFETY: an invocation's `selector` takes no arguments and returns a selector.
    let ask = |it| unsafe { send_if_implemented(it, Selector::named(c"selector"), ()) }?;
    let selector: Option<Sel> = invocation.and_then(ask);
    forward::give_up(this, selector.map_or(known::FORWARD_INVOCATION, Sel::canonical));
}

/// The part of the `NSObject` protocol that even a proxy answers for itself.
pub static IDENTITY: Methods = methods! {
    fn c"self"(this) -> Id { Some(this) }
    fn c"class"(this) -> Option<Class> { Some(this.class().skipping(ClassFlags::PRIVATE)) }
    fn c"superclass"(this) -> Option<Class> { class_of(this).superclass() }
    fn c"hash"(this) -> usize { this.address() }
    fn c"isEqual:"(this, other: Id) -> Bool { (Some(this) == other).into() }
    fn c"isProxy"(_) -> Bool { 0 }
    fn c"zone"(_) -> Zone { Zone::DEFAULT }
    fn c"description"(this) -> Id { string::autoreleased(format!("<{}: {this:p}>", class_of(this))) }
    fn c"debugDescription"(this) -> Id {
        // SAFETY: `description` takes no arguments and returns an object.
        unsafe { send(this, known::DESCRIPTION, ()) }
    }
    fn c"performSelector:"(this, selector: Option<Sel>) -> Id { perform(this, selector, ()) }
    fn c"performSelector:withObject:"(this, selector: Option<Sel>, a: Id) -> Id {
        perform(this, selector, (a,))
    }
    fn c"performSelector:withObject:withObject:"(this, selector: Option<Sel>, a: Id, b: Id) -> Id {
        perform(this, selector, (a, b))
    }
};

pub static COUNTING: Methods = methods! {
    fn c"retain"(this) -> Id { memory::root_retain(this) }
    fn c"release"(this) -> Oneway {
        // SAFETY: the sender gives up a reference.
        unsafe { memory::root_release(this) };
        Oneway
    }
    fn c"autorelease"(this) -> Id {
        // SAFETY: the sender gives a reference to the pool.
        unsafe { memory::root_autorelease(this) }
    }
    fn c"retainCount"(this) -> usize { memory::retain_count(this) }
};

pub static INTROSPECTION: Methods = methods! {
    fn c"isKindOfClass:"(this, class: Option<Class>) -> Bool {
        class.is_some_and(|class| class_of(this).inherits_from(class)).into()
    }
    fn c"isMemberOfClass:"(this, class: Option<Class>) -> Bool { (Some(class_of(this)) == class).into() }
    fn c"respondsToSelector:"(this, selector: Option<Sel>) -> Bool { responds(class_of(this), selector) }
    fn c"conformsToProtocol:"(this, protocol: Option<Protocol>) -> Bool {
        let class = this.as_class().unwrap_or_else(|| class_of(this));
        protocol.is_some_and(|protocol| class.ancestry().any(|c| c.conforms_to(protocol))).into()
    }
};

pub static FORWARDING: Methods = methods! {
    fn c"methodForSelector:"(this, selector: Option<Sel>) -> Option<Imp> {
        let send = Some((this, dispatch::Purpose::Message));
        let imp = dispatch::implementation_for_send(this.class(), selector?.canonical(), send);
        Some(imp.unwrap_or(arch::_objc_msgForward))
    }
    fn c"forwardingTargetForSelector:"(_, _: Option<Sel>) -> Id { None }
    fn c"methodSignatureForSelector:"(this, selector: Option<Sel>) -> Id { signature(this.class(), selector) }
    fn c"forwardInvocation:"(this, invocation: Id) { refuse_invocation(this, invocation) }
    fn c"doesNotRecognizeSelector:"(this, selector: Option<Sel>) {
        forward::unrecognized(this, selector.map_or(known::DOES_NOT_RECOGNIZE, Sel::canonical))
    }
};

pub static LIFE_CYCLE: Methods = methods! {
    fn c"dealloc"(this) {
        // SAFETY: `dealloc` is the last message to an object.
        unsafe { death::dispose(this) }
    }
    fn c"_isDeallocating"(this) -> Bool { memory::root_is_dying(this).into() }
    fn c"_tryRetain"(this) -> Bool { memory::root_try_retain(this).into() }
    fn c"allowsWeakReference"(this) -> Bool { (!memory::is_dying(this)).into() }
    fn c"retainWeakReference"(this) -> Bool {
        // SAFETY: `_tryRetain` takes no arguments and returns a BOOL.
        unsafe { send(this, known::TRY_RETAIN, ()) }
    }
};

static INSTANCE: Methods = methods! {
    fn c"init"(this) -> Id { Some(this) }
    fn c"copy"(this) -> Id { in_default_zone(this, known::COPY_WITH_ZONE) }
    fn c"mutableCopy"(this) -> Id { in_default_zone(this, known::MUTABLE_COPY_WITH_ZONE) }
};

/// The class methods of any root class.
pub static ROOT_CLASS: Methods = methods! {
    fn c"load"(_) {}
    fn c"initialize"(_) {}
    fn c"dealloc"(_) {}
    fn c"class"(this) -> Option<Class> { this.as_class() }
    fn c"superclass"(this) -> Option<Class> { this.as_class()?.superclass() }
    fn c"description"(this) -> Id { string::autoreleased(this.as_class()?.name.bytes()) }
    fn c"alloc"(this) -> Id { in_default_zone(this, known::ALLOC_WITH_ZONE) }
    fn c"allocWithZone:"(this, _: Zone) -> Id { birth::create(this.as_class()?, 0).or_record() }
    fn c"resolveInstanceMethod:"(_, _: Option<Sel>) -> Bool { 0 }
    fn c"resolveClassMethod:"(_, _: Option<Sel>) -> Bool { 0 }
};

static CLASS: Methods = methods! {
    fn c"new"(this) -> Id {
        // SAFETY: both methods take no arguments and return an object.
        unsafe { send(send::<Id>(this, known::ALLOC, ())?, known::INIT, ()) }
    }
    fn c"copy"(this) -> Id { Some(this) }
    fn c"mutableCopy"(this) -> Id { Some(this) }
    fn c"copyWithZone:"(this, _: Zone) -> Id { Some(this) }
    fn c"mutableCopyWithZone:"(this, _: Zone) -> Id { Some(this) }
    fn c"isSubclassOfClass:"(this, other: Option<Class>) -> Bool {
        this.as_class().zip(other).is_some_and(|(class, other)| class.inherits_from(other)).into()
    }
    fn c"instancesRespondToSelector:"(this, selector: Option<Sel>) -> Bool {
        this.as_class().map_or(0, |class| responds(class, selector))
    }
    fn c"instanceMethodForSelector:"(this, selector: Option<Sel>) -> Option<Imp> {
        implementation(this.as_class()?, selector)
    }
    fn c"instanceMethodSignatureForSelector:"(this, selector: Option<Sel>) -> Id {
        signature(this.as_class()?, selector)
    }
};
