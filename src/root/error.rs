//! `NSError`, for the hook methods: a domain, a code and a description.

use std::ffi::CStr;

use super::define::{Definition, Methods, methods};
use super::string;
use crate::abi::{Class, Id, Object};
use crate::memory::{Native, Payload, Strong};
use crate::model::built_in_class;
use crate::sys::Result;

struct Details {
    domain: Strong,
    code: isize,
    description: Strong,
}

impl Payload for Details {
    fn class() -> Class {
        NS_ERROR.class()
    }
}

built_in_class!(NS_ERROR, exported "NSError", size_of::<Native<Details>>());

pub static CLASSES: [Definition; 1] =
    [Definition { instance_methods: &[METHODS], ..Definition::of(&NS_ERROR) }];

pub fn create(domain: &CStr, code: isize, description: &CStr) -> Result<Strong> {
    Native::create(Details {
        domain: string::create(domain.to_bytes())?,
        code,
        description: string::create(description.to_bytes())?,
    })
}

fn description(this: Object) -> Id {
    Native::<Details>::get(&this).map(|error| error.description.get())
}

static METHODS: Methods = methods! {
    fn c".cxx_destruct"(this) {
        // SAFETY: the object is dying, so nothing refers to its state.
        unsafe { Native::<Details>::clear(this) }
    }
    fn c"domain"(this) -> Id { Native::<Details>::get(&this).map(|error| error.domain.get()) }
    fn c"code"(this) -> isize { Native::<Details>::get(&this).map_or(0, |error| error.code) }
    fn c"description"(this) -> Id { description(this) }
    fn c"localizedDescription"(this) -> Id { description(this) }
};
