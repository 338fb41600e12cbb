//! No model has a Foundation.

use crate::abi::{Class, Object};

pub trait Lifetimes {
    fn prepare_for_weak_references(&self, class: Class);
    fn try_retain(&self, object: Object) -> bool;
}

pub struct Foundation {
    pub lifetimes: Option<&'static dyn Lifetimes>,
}

pub fn current() -> Foundation {
    Foundation { lifetimes: None }
}
