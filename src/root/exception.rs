//! `NSException`: a name, a reason, and an object of the thrower's choice.

use super::define::{Definition, Methods, Zone, methods};
use super::object::make_autoreleased;
use super::string;
use crate::abi::{Class, Id, Object};
use crate::dispatch::send;
use crate::exception::objc_exception_throw;
use crate::memory::{self, Native, Payload, Strong};
use crate::model::built_in_class;
use crate::selector::Selector;

struct Details {
    name: Option<Strong>,
    reason: Option<Strong>,
    user_info: Option<Strong>,
}

impl Payload for Details {
    fn class() -> Class {
        NS_EXCEPTION.class()
    }
}

built_in_class!(NS_EXCEPTION, exported "NSException", size_of::<Native<Details>>());

pub static CLASSES: [Definition; 1] = [Definition {
    instance_methods: &[METHODS],
    class_methods: &[CLASS],
    ..Definition::of(&NS_EXCEPTION)
}];

fn part(this: Object, which: impl FnOnce(&Details) -> &Option<Strong>) -> Id {
    which(Native::<Details>::get(&this)?).as_ref().map(Strong::get)
}

/// Asks, so that a subclass can override the name or the reason.
fn description(this: Object) -> Id {
    let ask = |getter| {
        // SAFETY: both getters return an object.
        unsafe { send::<Id>(this, Selector::named(getter), ()) }
    };
    let fallback = || string::autoreleased(this.class().name.bytes());
    ask(c"reason").or_else(|| ask(c"name")).or_else(fallback)
}

static CLASS: Methods = methods! {
    fn c"exceptionWithName:reason:userInfo:"(class, name: Id, reason: Id, user_info: Id) -> Id {
        // SAFETY: the initializer takes three objects.
        unsafe { make_autoreleased(class, c"initWithName:reason:userInfo:", (name, reason, user_info)) }
    }
};

static METHODS: Methods = methods! {
    fn c".cxx_destruct"(this) {
        // SAFETY: the object is dying, so nothing refers to its state.
        unsafe { Native::<Details>::clear(this) }
    }
    fn c"initWithName:reason:userInfo:"(this, name: Id, reason: Id, user_info: Id) -> Id {
        let [name, reason, user_info] = [name, reason, user_info].map(|it| Strong::retain(it?));
        // SAFETY: nothing else is using an object that is being initialized.
        unsafe { Native::set(this, Details { name, reason, user_info }) };
        Some(this)
    }
    fn c"name"(this) -> Id { part(this, |it| &it.name) }
    fn c"reason"(this) -> Id { part(this, |it| &it.reason) }
    fn c"userInfo"(this) -> Id { part(this, |it| &it.user_info) }
    fn c"description"(this) -> Id { description(this) }
    fn c"copyWithZone:"(this, _: Zone) -> Id { memory::retain(this) }
    fn c"raise"(this) {
        // SAFETY: the receiver is alive.
        unsafe { objc_exception_throw(Some(this)) }
    }
};
