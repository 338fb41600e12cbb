//! The real caches and `+initialize`. That is the only message that is ever sent.

#[path = "../../../src/dispatch/cache.rs"]
pub mod cache;
#[path = "../../../src/dispatch/initialize.rs"]
pub mod initialize;

use crate::abi::{Class, Object};
use crate::selector::Selector;

pub fn find_method(_: Class, _: Selector) -> Option<()> {
    Some(())
}

pub unsafe fn send<R: Default>(receiver: Object, _: Selector, (): ()) -> R {
    crate::models::initialize::method(receiver.as_class().expect("a class"));
    R::default()
}
