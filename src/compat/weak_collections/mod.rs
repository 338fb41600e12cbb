//! The hash tables, map tables and pointer arrays that hold weak objects, in every build of Base.
//!
//! Base 1.28 keeps plain pointers in them, which dangle. Base 1.31 often takes a weak variable for
//! the object that it refers to, and loses items in `compact`. So where the pointer functions are
//! weak, Base's initializers give an instance of a subclass from this folder instead.

mod functions;
mod hash_table;
mod map_table;
mod pointer_array;
mod slot;
mod subclass;
mod table;

use std::ffi::c_void;
use std::ptr;

pub use functions::bind_in;

use super::original::Original;
use crate::abi::{Class, Id, Object};
use crate::memory;
use crate::root::{Methods, methods};
use slot::PointerFunctions;

/// The IMPs that `INITIALIZERS` took the place of, in its order.
static ORIGINALS: [Original; 3] = [const { Original::new() }; _];

static INITIALIZERS: Methods = methods! {
    fn c"initWithPointerFunctions:capacity:"(this, items: Id, capacity: usize) -> Id {
        if PointerFunctions::are_weak(items) {
            discard(this);
            return hash_table::create(PointerFunctions::copy_of(items)?);
        }
        // SAFETY: the method takes these arguments and returns an object.
        unsafe { ORIGINALS[0].call(this, (items, capacity)) }
    }
    fn c"initWithKeyPointerFunctions:valuePointerFunctions:capacity:"(
        this, keys: Id, values: Id, capacity: usize
    ) -> Id {
        if PointerFunctions::are_weak(keys) || PointerFunctions::are_weak(values) {
            discard(this);
            return map_table::create(PointerFunctions::copy_of(keys)?, PointerFunctions::copy_of(values)?);
        }
        // SAFETY: the method takes these arguments and returns an object.
        unsafe { ORIGINALS[1].call(this, (keys, values, capacity)) }
    }
    fn c"initWithPointerFunctions:"(this, items: Id) -> Id {
        if PointerFunctions::are_weak(items) {
            discard(this);
            return pointer_array::create(PointerFunctions::copy_of(items)?);
        }
        // SAFETY: the method takes and returns an object.
        unsafe { ORIGINALS[2].call(this, (items,)) }
    }
};

fn discard(receiver: Object) {
    // SAFETY: an initializer owns a reference to its receiver.
    unsafe { memory::release(receiver) }
}

pub fn class_loaded(class: Class) {
    let index = match class.name.bytes() {
        b"NSConcreteHashTable" => 0,
        b"NSConcreteMapTable" => 1,
        b"NSConcretePointerArray" => 2,
        _ => return,
    };
    ORIGINALS[index].replace_own(class, INITIALIZERS[index].name, INITIALIZERS[index].imp());
}

/// An address in Base, once it has loaded.
fn base() -> Option<*const c_void> {
    Some(ORIGINALS[1].replaced()? as *const c_void)
}

/// `NSFastEnumerationState`.
#[repr(C)]
struct LoopState {
    position: usize,
    items: *mut *mut c_void,
    mutations: *const usize,
}

impl LoopState {
    /// Gives a `for` loop one item at a time, so that an object that dies meanwhile is passed over.
    /// `next` moves the position on.
    ///
    /// # Safety
    /// `state` and `buffer` must be the arguments of `countByEnumeratingWithState:objects:count:`.
    unsafe fn step(
        (state, buffer, room): (*mut c_void, *mut Id, usize),
        mutations: *const usize,
        next: impl FnOnce(&mut usize) -> Option<*mut c_void>,
    ) -> usize {
        // SAFETY: the state begins with these fields.
        let state = unsafe { &mut *state.cast::<LoopState>() };
        (state.items, state.mutations) = (buffer.cast(), mutations);
        let Some(item) = (room > 0).then(|| next(&mut state.position)).flatten() else { return 0 };
        // SAFETY: the buffer has room for an item.
        unsafe { ptr::write(state.items, item) };
        1
    }
}
