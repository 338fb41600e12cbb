//! Instances of built-in classes whose state is a Rust value.

use std::mem::MaybeUninit;

use super::header::Header;
use super::retain::is_unshared;
use super::strong::Strong;
use super::{birth, death};
use crate::abi::{Class, Id, Object};
use crate::sys::Result;

/// The state of the instances of one built-in class.
pub trait Payload: Sized + 'static {
    fn class() -> Class;
}

#[repr(C)]
pub struct Native<T> {
    isa: Class,
    /// The object itself once it has a value. Not so after a bare `alloc`, or in a bitwise copy.
    owner: Id,
    value: MaybeUninit<T>,
}

impl<T: Payload> Native<T> {
    #[inline]
    pub fn create(value: T) -> Result<Strong> {
        Self::create_in_place(|| value)
    }

    /// Spares a large value from being moved.
    #[inline]
    pub fn create_in_place(make: impl FnOnce() -> T) -> Result<Strong> {
        // SAFETY: the new object has this layout, is filled in at once, and brings one reference.
        unsafe {
            let fill = |object| Native::write(object, make);
            Ok(Strong::adopt(birth::allocate(T::class(), size_of::<Self>(), fill)?))
        }
    }

    /// # Safety
    /// The object must have this layout, and no state that is in use.
    #[inline]
    unsafe fn write(object: Object, make: impl FnOnce() -> T) {
        let native = object.as_ptr::<Self>();
        // SAFETY: the object has these fields.
        unsafe {
            (&raw mut (*native).owner).write(Some(object));
            (*native).value.write(make());
        }
    }

    #[inline]
    fn has_layout(object: Object) -> bool {
        !object.is_tagged() && object.class().inherits_from(T::class())
    }

    /// The state, if the object is of the right class and has been given one.
    #[inline]
    pub fn get(object: &Object) -> Option<&T> {
        let object = *object;
        // SAFETY: the class gives the layout, and the owner shows that the value was written.
        unsafe {
            let native = Self::has_layout(object).then(|| &*object.as_ptr::<Self>())?;
            (native.owner == Some(object)).then(|| native.value.assume_init_ref())
        }
    }

    /// # Safety
    /// The object must have been made with such a state, and must outlive the result.
    #[inline]
    pub unsafe fn get_unchecked<'a>(object: Object) -> &'a T {
        // SAFETY: the object has this layout, and its value was written.
        unsafe { (*object.as_ptr::<Self>()).value.assume_init_ref() }
    }

    /// For an `init` method.
    ///
    /// # Safety
    /// No reference to an earlier state may be in use.
    pub unsafe fn set(object: Object, value: T) {
        // SAFETY: the old state is not in use, and the class gives the layout.
        unsafe {
            Self::clear(object);
            if Self::has_layout(object) {
                Native::write(object, || value);
            }
        }
    }

    /// For `dealloc`.
    ///
    /// # Safety
    /// The object must not be used again.
    #[inline]
    pub unsafe fn dispose(object: Object) {
        // SAFETY: nothing refers to the object, or to its state.
        unsafe {
            Self::clear(object);
            death::dispose(object);
        }
    }

    /// Releases an object. One that `create` made and that nothing else knows of is not sent
    /// `dealloc`, so no hook sees it die.
    #[inline]
    pub fn discard(reference: Strong) {
        let object = reference.get();
        // SAFETY: the object has a header, and this is its only reference.
        unsafe {
            if object.class() == T::class() && Header::of(&object).is_some() && is_unshared(object)
            {
                Self::dispose(reference.into_raw());
            }
        }
    }

    /// For `.cxx_destruct`.
    ///
    /// # Safety
    /// No reference to the state may be in use.
    #[inline]
    pub unsafe fn clear(object: Object) {
        if Self::get(&object).is_some() {
            // SAFETY: the value was written, and is not read again once the owner is gone.
            unsafe {
                let native = &mut *object.as_ptr::<Self>();
                native.owner = None;
                native.value.assume_init_drop();
            }
        }
    }
}
