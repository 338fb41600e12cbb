//! The objects that invocations and signatures are to a program: instances of the built-in classes,
//! or of a Foundation's.

use std::ptr::NonNull;

use super::{Invocation, Signature};
use crate::abi::{Class, Object};
use crate::foundation;
use crate::memory::{Native, Payload, Strong};
use crate::model::built_in_class;
use crate::sys::{Result, refusal};

built_in_class!(NS_INVOCATION, exported "NSInvocation", size_of::<Native<Invocation>>());

impl Payload for Invocation {
    fn class() -> Class {
        NS_INVOCATION.class()
    }
}

/// Whose `NSInvocation` or `NSMethodSignature` an object is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    Runtime,
    Foundation,
}

impl Maker {
    /// The maker of the classes that the program knows by those names.
    #[inline]
    pub fn in_force() -> Maker {
        if foundation::current().invocations.exist() { Maker::Foundation } else { Maker::Runtime }
    }

    /// For an invocation that [`Invocation::from_object`] takes.
    #[inline]
    pub fn of(invocation: Object) -> Maker {
        let is_built_in = Native::<Invocation>::get(&invocation).is_some();
        if is_built_in { Maker::Runtime } else { Maker::Foundation }
    }
}

impl Signature {
    /// Reads an `NSMethodSignature`, whoever made it.
    #[inline]
    pub fn read(object: Object) -> Result<(&'static Signature, Maker)> {
        if let Some(&signature) = Native::<&Signature>::get(&object) {
            return Ok((signature, Maker::Runtime));
        }
        match foundation::current().invocations.types(object) {
            Some(types) => Ok((Signature::intern(types)?, Maker::Foundation)),
            None => Err(refusal!("this instance of {} is not a method signature", object.class())),
        }
    }

    /// It lives for ever. For types that the Foundation cannot describe, it is the runtime's.
    pub fn object_by(&'static self, maker: Maker) -> Result<Object> {
        match maker {
            Maker::Runtime => self.object(),
            Maker::Foundation => {
                foundation::current().invocations.signature(self.text()).or_else(|_| self.object())
            }
        }
    }
}

impl Invocation {
    /// An `NSInvocation` whose values are all zero, and its state, which lives as long as it does.
    #[inline(always)]
    pub fn create(
        signature: &'static Signature,
        maker: Maker,
    ) -> Result<(Strong, NonNull<Invocation>)> {
        if maker == Maker::Foundation {
            return Invocation::create_wrapped(signature);
        }
        let object = Native::create_in_place(|| Invocation::unset(signature))?;
        // SAFETY: the object was just made with an invocation in it, which nothing else has yet.
        let state = unsafe {
            let state: &Invocation = Native::get_unchecked(object.get());
            state.zero();
            state
        };
        Ok((object, state.into()))
    }

    #[inline(never)]
    fn create_wrapped(signature: &'static Signature) -> Result<(Strong, NonNull<Invocation>)> {
        let state = NonNull::from(Box::leak(Box::new(Invocation::unset(signature))));
        // SAFETY: the state is a new box. It passes to the object, or else is freed here.
        unsafe {
            state.as_ref().zero();
            match foundation::current().invocations.wrap(state.cast()) {
                Ok(object) => Ok((Strong::adopt(object), state)),
                Err(reason) => {
                    drop(Box::from_raw(state.as_ptr()));
                    Err(reason)
                }
            }
        }
    }

    /// The state of an object that [`Invocation::create`] made.
    #[inline]
    pub fn find(object: &Object) -> Option<&Invocation> {
        if let Some(built_in) = Native::get(object) {
            return Some(built_in);
        }
        // SAFETY: the state is an invocation, which lives as long as the object.
        Some(unsafe { foundation::current().invocations.state(*object)?.cast().as_ref() })
    }

    #[inline]
    pub fn from_object(object: &Object) -> Result<&Invocation> {
        Invocation::find(object).ok_or_else(|| {
            refusal!("this instance of {} is not an invocation with a signature", object.class())
        })
    }

    /// Ends the runtime's reference to an invocation that it gave to a handler. One that owns its
    /// values is autoreleased, since the caller may still be using them.
    ///
    /// The last release sends no `dealloc`. A hook on that might ask for an invocation in its turn.
    #[inline]
    pub fn let_go(reference: Strong) {
        let object = reference.get();
        if Invocation::find(&object).is_some_and(|it| it.retains_arguments() && !it.is_dealloc()) {
            reference.autorelease();
        } else if Maker::of(object) == Maker::Runtime {
            Native::<Invocation>::discard(reference);
        } else {
            // SAFETY: `wrap` made the object, and the reference is given up.
            unsafe { foundation::current().invocations.discard(reference.into_raw()) }
        }
    }
}
