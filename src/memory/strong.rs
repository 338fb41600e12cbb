//! Strong references that Rust code or a variable owns.

use std::mem;

use super::death::release;
use super::pool::autorelease;
use super::retain::{is_immortal, retain};
use crate::abi::{Id, Object};

/// An owning reference.
pub struct Strong(Object);

impl Strong {
    pub fn retain(object: Object) -> Option<Strong> {
        retain(object).map(Strong)
    }

    /// # Safety
    /// The caller must own a reference, which passes to the result.
    pub unsafe fn adopt(object: Object) -> Strong {
        Strong(object)
    }

    pub fn get(&self) -> Object {
        self.0
    }

    /// Hands the reference to the caller.
    pub fn into_raw(self) -> Object {
        mem::ManuallyDrop::new(self).0
    }

    /// Hands the reference to the current pool.
    pub fn autorelease(self) -> Id {
        // SAFETY: this owned the reference, and no longer does.
        unsafe { autorelease(self.into_raw()) }
    }
}

impl Drop for Strong {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this owns the reference.
        unsafe { release(self.0) };
    }
}

/// What `objc_storeStrong` does.
///
/// # Safety
/// The variable must own a reference to its value.
#[inline]
pub unsafe fn store_strong(variable: &mut Id, value: Id) {
    if *variable != value {
        let value = value.and_then(|object| match retain(object) {
            // Beside clang's Base, retaining a block on the stack copies it.
            retained if retained != value && is_immortal(object) => retained,
            _ => value,
        });
        if let Some(old) = mem::replace(variable, value) {
            // SAFETY: the variable owned this reference, and no longer holds it.
            unsafe { release(old) };
        }
    }
}
