//! Base's `NSAutoreleasePool`, which knows nothing of the runtime's pools.

use std::ffi::c_uint;
use std::slice;
use std::sync::OnceLock;

use crate::abi::{Class, Id, Object, Text};
use crate::dispatch::send;
use crate::foundation::Pools;
use crate::selector::known;

/// Set before [`BasePools`] is registered.
pub static POOL_CLASS: OnceLock<Class> = OnceLock::new();

pub struct BasePools;

/// `struct autorelease_array_list`, of Base's public header.
#[repr(C)]
struct Chunk {
    next: *const Chunk,
    size: c_uint,
    count: c_uint,
    objects: [Id; 0],
}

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

    unsafe fn contents(&self, pool: Object) -> Vec<Object> {
        let mut found = Vec::new();
        let Some(head) = pool.class().find_ivar(Text::new(c"_released_head")) else { return found };
        // SAFETY: the ivar starts a list of chunks, which only this thread changes.
        unsafe {
            let mut chunk = *pool.as_ptr::<*const Chunk>().byte_add(head.offset);
            while !chunk.is_null() {
                let objects = (&raw const (*chunk).objects).cast::<Id>();
                found.extend(
                    slice::from_raw_parts(objects, (*chunk).count as usize).iter().flatten(),
                );
                chunk = (*chunk).next;
            }
        }
        found
    }
}
