//! `NSAutoreleasePool`. A pool object is the first thing in its own pool, so one that is never
//! drained goes with the pool around it.

use std::ffi::c_void;

use super::define::Methods;
use crate::abi::{Class, Id, Object};
use crate::exception::misuse;
use crate::memory::{self, Native, Payload, pool};
use crate::sys::refusal;

struct Token(*mut c_void);

impl Payload for Token {
    fn class() -> Class {
        NS_AUTORELEASE_POOL.class()
    }
}

built_in!(NS_AUTORELEASE_POOL exported as "NSAutoreleasePool" {
    name: c"NSAutoreleasePool",
    instance_size: size_of::<Native<Token>>(),
    instance_methods: &[ADDING, METHODS],
    class_methods: &[ADDING],
});

/// The first release pops the pool, whose last act is the second.
fn drain(this: Object) {
    match Native::get(this).map(|token: &Token| token.0) {
        Some(token) if !pool::is_gone(token) => pool::pop(token),
        _ => memory::root_release(this),
    }
}

fn refuse_counting(this: Object) -> Id {
    misuse(refusal!("an autorelease pool cannot be retained or autoreleased"));
    Some(this)
}

static ADDING: Methods = methods! {
    fn c"addObject:"(_, object: Id) { object.map(memory::root_autorelease); }
};

static METHODS: Methods = methods! {
    fn c"init"(this) -> Id {
        Native::set(this, Token(pool::push()));
        memory::root_autorelease(this)
    }
    fn c"drain"(this) { drain(this) }
    fn c"release"(this) { drain(this) }
    fn c"retain"(this) -> Id { refuse_counting(this) }
    fn c"autorelease"(this) -> Id { refuse_counting(this) }
};
