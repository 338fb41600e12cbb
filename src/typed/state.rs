//! The Rust state of instances.
//!
//! Each class that is built with state has an ivar that points at it. The state is made at its first
//! use, so an instance has it however it was allocated, and whichever initializer has run.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{LazyLock, Mutex, PoisonError, RwLock};

use super::error::drop_quietly;
use crate::abi::{Class, Object};

#[repr(C)]
pub(super) struct Ivar<S> {
    /// The object's address, once it has state. `object_copy` copies ivars, and the copy must not
    /// take the original's state for its own.
    owner: AtomicUsize,
    state: AtomicPtr<S>,
}

/// What a class from Rust knows of its instances.
pub(super) struct Slot<S> {
    pub class: Class,
    /// That of the ivar, if the state is stored.
    pub offset: usize,
    pub make: Box<dyn Fn() -> S + Send + Sync>,
}

static CLASSES: LazyLock<RwLock<HashMap<Class, &'static (dyn Any + Send + Sync)>>> =
    LazyLock::new(RwLock::default);

pub(super) fn record<S: 'static>(slot: &'static Slot<S>) {
    CLASSES.write().unwrap_or_else(PoisonError::into_inner).insert(slot.class, slot);
}

fn slot_of(class: Class) -> Option<&'static (dyn Any + Send + Sync)> {
    CLASSES.read().unwrap_or_else(PoisonError::into_inner).get(&class).copied()
}

pub(super) fn is_from_rust(class: Class) -> bool {
    slot_of(class).is_some()
}

/// # Safety
/// The object must live for `'a`.
pub(super) unsafe fn find<'a, S: 'static>(object: Object) -> Option<&'a S> {
    let mut slots = object.class().ancestry().filter_map(slot_of);
    let slot = slots.find_map(|slot| slot.downcast_ref::<Slot<S>>())?;
    // SAFETY: the object inherits from the slot's class, and lives for `'a`.
    Some(unsafe { slot.get(object) })
}

impl<S: 'static> Slot<S> {
    /// Whether instances need an ivar.
    pub fn is_stored() -> bool {
        TypeId::of::<S>() != TypeId::of::<()>()
    }

    /// # Safety
    /// The state must be stored, and the object an instance of the class that lives for `'a`.
    unsafe fn ivar<'a>(&self, object: Object) -> &'a Ivar<S> {
        // SAFETY: such an object has the ivar at this offset, and it began as zeros.
        unsafe { &*object.as_ptr::<Ivar<S>>().byte_add(self.offset) }
    }

    /// # Safety
    /// The object must be an instance of the class, and live for `'a`.
    pub unsafe fn get<'a>(&self, object: Object) -> &'a S {
        static PUBLISHING: Mutex<()> = Mutex::new(());
        if let Some(nothing) = (&() as &dyn Any).downcast_ref() {
            return nothing;
        }
        // SAFETY: the state is not `()`, so it is stored; and the object is an instance.
        let ivar = unsafe { self.ivar(object) };
        if ivar.owner.load(Acquire) != object.address() {
            // The program's code runs outside the lock, so the loser of a race drops what it made.
            let new = Box::new((self.make)());
            let _lock = PUBLISHING.lock().unwrap_or_else(PoisonError::into_inner);
            if ivar.owner.load(Acquire) != object.address() {
                ivar.state.store(Box::into_raw(new), Relaxed);
                ivar.owner.store(object.address(), Release);
            }
        }
        // SAFETY: the state is this object's, and is freed only at its death.
        unsafe { &*ivar.state.load(Relaxed) }
    }

    /// # Safety
    /// The state must be stored, and the object an instance of the class that is being destroyed.
    pub unsafe fn clear(&self, object: Object) {
        // SAFETY: the object's memory lasts until its destructors have run.
        let ivar = unsafe { self.ivar(object) };
        if ivar.owner.swap(0, Acquire) == object.address() {
            // SAFETY: `get` leaked this box, and nothing borrows from a dead object.
            drop_quietly(unsafe { Box::from_raw(ivar.state.swap(ptr::null_mut(), Relaxed)) });
        }
    }
}
