//! Strong and weak references.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::fmt::{self, Debug, Display, Formatter};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use super::class::Class;
use super::error::{Result, catch, refuse, report_exceptions};
use super::{state, trust};
use crate::abi::{self, Id};
use crate::block::Block;
use crate::capi;
use crate::memory::{self, Strong};

/// A strong reference, which is never nil. `==` compares addresses, and `{}` shows the
/// `description`.
#[derive(PartialEq, Eq, Hash)]
pub struct Object(abi::Object, PhantomData<*mut ()>);

impl Object {
    pub(super) fn new(reference: Strong) -> Object {
        Object(reference.into_raw(), PhantomData)
    }

    /// A new reference to an object from [`crate::capi`], or to a copy of a block on the stack.
    /// Refuses one that is being deallocated.
    ///
    /// # Safety
    /// The object must be alive and initialized, and this thread must be free to use it.
    pub unsafe fn retain(object: capi::Object) -> Result<Object> {
        catch(|| {
            if let Some(block) = Block::of(object) {
                let copy = block.copy().map_err(|error| super::Error::refusal(error.0))?;
                return Ok(Object(copy.into_raw(), PhantomData));
            }
            if memory::is_dying(object) {
                refuse!("this {} is being deallocated", object.class().visible());
            }
            match Strong::retain(object) {
                Some(reference) => Ok(Object::new(reference)),
                None => refuse!("this {} cannot be retained", object.class().visible()),
            }
        })
    }

    /// The handle for [`crate::capi`], which is valid while this reference lasts.
    pub fn as_raw(&self) -> capi::Object {
        self.0
    }

    pub fn as_ptr(&self) -> *mut c_void {
        self.0.as_ptr()
    }

    /// Gives the reference to the caller.
    pub fn into_raw(self) -> capi::Object {
        ManuallyDrop::new(self).0
    }

    pub(super) fn autorelease(self) -> Id {
        // SAFETY: this owned the reference, and no longer does.
        unsafe { memory::autorelease(self.into_raw()) }
    }

    pub fn class(&self) -> Class {
        Class::new(self.0.class())
    }

    /// The state of that type, if the object's class or a superclass was built with one.
    pub fn state<S: 'static>(&self) -> Option<&S> {
        // SAFETY: the result borrows this reference, which keeps the object alive.
        unsafe { state::find(self.0) }
    }

    pub fn downgrade(&self) -> Weak {
        let weak = Weak(Box::new(UnsafeCell::new(None)), PhantomData);
        // SAFETY: the variable is in a box, so it stays in place until `drop` ends it.
        report_exceptions(|| _ = unsafe { capi::objc_initWeak(weak.0.get(), Some(self.0)) });
        weak
    }

    /// A reference for any thread, and so for closures and state. Refused unless every class
    /// between the object's own and `NSObject` was made by [`ClassBuilder`](super::ClassBuilder).
    pub fn share(&self) -> Result<Shared> {
        if !trust::is_all_rust(self.0.class()) {
            refuse!("{} is a foreign class, which may not be safe among threads", self.class());
        }
        Ok(Shared(self.clone()))
    }

    /// Like [`share`](Object::share), for any object.
    ///
    /// # Safety
    /// All that the program does with the object, its release included, must be safe on whichever
    /// threads do it. An immutable Foundation object allows anything.
    pub unsafe fn share_unsafe(&self) -> Shared {
        Shared(self.clone())
    }
}

impl Clone for Object {
    fn clone(&self) -> Object {
        memory::retain(self.0);
        Object(self.0, PhantomData)
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: this owns the reference.
        report_exceptions(|| unsafe { memory::release(self.0) });
    }
}

impl Debug for Object {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "<{}: {:p}>", self.class(), self.0)
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.send::<String>("description", ()) {
            Ok(text) => f.pad(&text),
            Err(_) => Debug::fmt(self, f),
        }
    }
}

/// A reference that does not keep its object alive.
#[derive(Debug)]
pub struct Weak(Box<UnsafeCell<Id>>, PhantomData<*mut ()>);

impl Weak {
    /// The object, unless its death has begun.
    pub fn upgrade(&self) -> Option<Object> {
        // SAFETY: the box holds a weak variable, and a load gives its caller a reference.
        let object = catch(|| Ok(unsafe { capi::objc_loadWeakRetained(self.0.get()) })).ok()??;
        Some(Object(object, PhantomData))
    }
}

impl Clone for Weak {
    fn clone(&self) -> Weak {
        let weak = Weak(Box::new(UnsafeCell::new(None)), PhantomData);
        // SAFETY: one box holds a weak variable, and the other stays in place until `drop`.
        report_exceptions(|| unsafe { capi::objc_copyWeak(weak.0.get(), self.0.get()) });
        weak
    }
}

impl Drop for Weak {
    fn drop(&mut self) {
        // SAFETY: the box holds a weak variable.
        unsafe { capi::objc_destroyWeak(self.0.get()) }
    }
}

/// An [`Object`] or a [`Weak`] that is `Send` and `Sync`, from [`Object::share`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shared<T = Object>(T);

// SAFETY: `share` has checked, or its caller has promised, that any thread may use the object. The
// runtime makes counts and weak variables safe among threads.
unsafe impl<T> Send for Shared<T> {}
// SAFETY: any thread may use the object, and a shared reference can do nothing else.
unsafe impl<T> Sync for Shared<T> {}

impl Shared {
    pub fn downgrade(&self) -> Shared<Weak> {
        Shared(self.0.downgrade())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
