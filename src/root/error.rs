//! `NSError`: a domain, a code, and either a description or an object of its maker's choice.

use std::ffi::CStr;

use super::define::{Definition, Methods, methods};
use super::object::make_autoreleased;
use super::string;
use crate::abi::{Class, Id, Object};
use crate::factory;
use crate::memory::{Native, Payload, Strong};
use crate::model::built_in_class;
use crate::sys::{OrRecord, Result};

struct Details {
    domain: Option<Strong>,
    code: isize,
    description: Option<Strong>,
    user_info: Option<Strong>,
}

impl Payload for Details {
    fn class() -> Class {
        NS_ERROR.class()
    }
}

built_in_class!(NS_ERROR, exported "NSError", size_of::<Native<Details>>());

pub static CLASSES: [Definition; 1] = [Definition {
    instance_methods: &[METHODS],
    class_methods: &[CLASS],
    ..Definition::of(&NS_ERROR)
}];

/// The Foundation's kind, if one is loaded.
pub fn autoreleased(domain: &CStr, code: isize, description: &CStr) -> Id {
    factory::error(domain, code, description)
        .or_else(|| create(domain, code, description).or_record()?.autorelease())
}

fn create(domain: &CStr, code: isize, description: &CStr) -> Result<Strong> {
    Native::create(Details {
        domain: Some(string::create(domain.to_bytes())?),
        code,
        description: Some(string::create(description.to_bytes())?),
        user_info: None,
    })
}

fn description(this: Object) -> Id {
    let error = Native::<Details>::get(&this)?;
    error.description.as_ref().map(Strong::get).or_else(|| {
        let domain = error.domain.as_ref().map(Strong::get);
        let name = domain.as_ref().and_then(string::utf8).unwrap_or(b"unknown".into());
        string::autoreleased(format!("{} error {}", String::from_utf8_lossy(&name), error.code))
    })
}

static CLASS: Methods = methods! {
    fn c"errorWithDomain:code:userInfo:"(class, domain: Id, code: isize, user_info: Id) -> Id {
        // SAFETY: the initializer takes these arguments.
        unsafe { make_autoreleased(class, c"initWithDomain:code:userInfo:", (domain, code, user_info)) }
    }
};

static METHODS: Methods = methods! {
    fn c".cxx_destruct"(this) {
        // SAFETY: the object is dying, so nothing refers to its state.
        unsafe { Native::<Details>::clear(this) }
    }
    fn c"initWithDomain:code:userInfo:"(this, domain: Id, code: isize, user_info: Id) -> Id {
        let [domain, user_info] = [domain, user_info].map(|it| Strong::retain(it?));
        // SAFETY: nothing else is using an object that is being initialized.
        unsafe { Native::set(this, Details { domain, code, description: None, user_info }) };
        Some(this)
    }
    fn c"domain"(this) -> Id { Native::<Details>::get(&this)?.domain.as_ref().map(Strong::get) }
    fn c"userInfo"(this) -> Id { Native::<Details>::get(&this)?.user_info.as_ref().map(Strong::get) }
    fn c"code"(this) -> isize { Native::<Details>::get(&this).map_or(0, |error| error.code) }
    fn c"description"(this) -> Id { description(this) }
    fn c"localizedDescription"(this) -> Id { description(this) }
};
