//! `NSAutoreleasePool`. A pool object is the first thing in its own pool, so one that is never
//! drained goes with the pool around it.

use std::ffi::c_void;

use super::define::{Definition, Methods, Oneway, methods};
use crate::abi::{Class, Id, Object};
use crate::exception::misuse;
use crate::memory::{self, Native, Payload, pool, pool_loan};
use crate::model::built_in_class;
use crate::sys::refusal;

struct Token(*mut c_void);

impl Payload for Token {
    fn class() -> Class {
        NS_AUTORELEASE_POOL.class()
    }
}

built_in_class!(NS_AUTORELEASE_POOL, exported "NSAutoreleasePool", size_of::<Native<Token>>());

pub static CLASSES: [Definition; 1] = [Definition {
    instance_methods: &[ADDING, METHODS],
    class_methods: &[ADDING],
    ..Definition::of(&NS_AUTORELEASE_POOL)
}];

pub fn install() {
    pool_loan::set_pool_class(NS_AUTORELEASE_POOL.class());
}

/// The program's release pops the pool. That releases the pool object itself last, and frees it.
fn drain(this: Object) {
    // SAFETY: the token has not been popped; or the stack of pools is giving up its reference.
    unsafe {
        match Native::get(&this).map(|token: &Token| token.0) {
            Some(token) if !pool::is_gone(token) => pool::pop(token),
            _ => memory::root_release(this),
        }
    }
}

fn refuse_counting(this: Object, is_lent: bool) -> Id {
    if !is_lent {
        misuse(refusal!("an autorelease pool cannot be retained or autoreleased"));
    }
    Some(this)
}

static ADDING: Methods = methods! {
    fn c"addObject:"(_, object: Id) {
        // SAFETY: the sender gives a reference to the pool.
        object.map(|object| unsafe { memory::root_autorelease(object) });
    }
};

static METHODS: Methods = methods! {
    fn c"init"(this) -> Id {
        // SAFETY: the object is new, and the reference that `alloc` gave passes to its own pool.
        unsafe {
            Native::set(this, Token(pool::push()));
            memory::root_autorelease(this)
        }
    }
    fn c"drain"(this) { drain(this) }
    fn c"release"(this) -> Oneway {
        if !pool_loan::give_back(this) {
            drain(this);
        }
        Oneway
    }
    fn c"retain"(this) -> Id { refuse_counting(this, pool_loan::borrow(this)) }
    fn c"autorelease"(this) -> Id { refuse_counting(this, pool_loan::give_back(this)) }
};
