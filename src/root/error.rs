//! `NSError`, for the hook methods: a domain, a code and a description.

use super::define::Methods;
use super::{foundation, string};
use crate::abi::{Class, Id, Object};
use crate::memory::{Native, Payload, Strong};
use crate::sys::{OrRecord, Result};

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

built_in!(NS_ERROR exported as "NSError" {
    name: c"NSError",
    instance_size: size_of::<Native<Details>>(),
    instance_methods: &[METHODS],
});

/// The Foundation's kind, if one is loaded.
pub fn autoreleased(domain: &str, code: isize, description: &str) -> Id {
    foundation::error(&string::to_c_string(domain), code, &string::to_c_string(description))
        .or_else(|| create(domain, code, description).or_record()?.autorelease())
}

fn create(domain: &str, code: isize, description: &str) -> Result<Strong> {
    Native::create(Details {
        domain: string::create(domain)?,
        code,
        description: string::create(description)?,
    })
}

fn description(this: Object) -> Id {
    Native::<Details>::get(this).map(|error| error.description.get())
}

static METHODS: Methods = methods! {
    fn c".cxx_destruct"(this) { Native::<Details>::clear(this) }
    fn c"domain"(this) -> Id { Native::<Details>::get(this).map(|error| error.domain.get()) }
    fn c"code"(this) -> isize { Native::<Details>::get(this).map_or(0, |error| error.code) }
    fn c"description"(this) -> Id { description(this) }
    fn c"localizedDescription"(this) -> Id { description(this) }
};
