//! A Foundation that does nothing, except that it may move weak variables.

use std::cell::Cell;

use crate::abi::{Class, Object};

pub trait Lifetimes {
    fn prepare_for_weak_references(&self, class: Class);
    fn try_retain(&self, object: Object) -> bool;
}

pub struct Foundation {
    pub lifetimes: Option<&'static dyn Lifetimes>,
    pub moves_weak_variables: bool,
}

thread_local! {
    // Loom's threads are coroutines of one real thread, so they share this.
    pub static MOVES_WEAK_VARIABLES: Cell<bool> = const { Cell::new(false) };
}

pub fn current() -> Foundation {
    Foundation { lifetimes: None, moves_weak_variables: MOVES_WEAK_VARIABLES.get() }
}
