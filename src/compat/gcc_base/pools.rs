//! Base's `NSAutoreleasePool`, which knows nothing of the runtime's pools.

use std::sync::OnceLock;

use crate::abi::{Class, Id, Object};
use crate::dispatch::send;
use crate::foundation::Pools;
use crate::selector::known;

/// Set before [`BasePools`] is registered.
pub static POOL_CLASS: OnceLock<Class> = OnceLock::new();

pub struct BasePools;

fn pool_class() -> Object {
    (*POOL_CLASS.wait()).into()
}

impl Pools for BasePools {
    fn push(&self) -> Id {
        // SAFETY: `new` takes no arguments and returns an object.
        unsafe { send(pool_class(), known::NEW, ()) }
    }

    unsafe fn pop(&self, pool: Object) {
        // SAFETY: `release` takes and returns nothing, and ends the reference that `new` gave.
        unsafe { send(pool, known::RELEASE, ()) }
    }

    unsafe fn add(&self, object: Object) {
        // SAFETY: `+addObject:` takes an object, with the caller's reference, and returns nothing.
        unsafe { send(pool_class(), known::ADD_OBJECT, (object,)) }
    }
}
