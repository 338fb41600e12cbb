//! The bodies of synthesized property accessors.
//!
//! An atomic accessor holds a lock that is chosen by the address of the instance variable. A
//! getter has to retain under it, and a C++ value is copied under it, so the program's code can
//! run there and use other properties: the locks are recursive, and each kind has its own.

use std::ffi::c_void;
use std::ptr;

use super::death::release;
use super::retain::{inline_count, retain};
use super::strong::Strong;
use super::under_lock::UnderLock;
use crate::abi::{Id, Object};
use crate::dispatch::send;
use crate::selector::known;
use crate::sys::stripe::{StripeGuard, Stripes};

static OBJECTS: Stripes<512> = Stripes::new();
static STRUCTS: Stripes<128> = Stripes::new();
static CXX_VALUES: Stripes<128> = Stripes::new();

/// What a setter stores.
#[derive(Clone, Copy)]
pub enum Storing {
    Reference,
    Copy,
    MutableCopy,
}

/// An instance variable that holds a strong reference.
#[derive(Clone, Copy)]
pub struct Variable(*mut Id);

impl Variable {
    /// # Safety
    /// The object must have such a variable at that offset.
    #[inline]
    pub unsafe fn at(object: Object, offset: isize) -> Variable {
        Variable(object.as_ptr::<Id>().wrapping_byte_offset(offset))
    }

    #[inline]
    pub fn get(self) -> Id {
        // SAFETY: `at` was given the offset of a variable that holds an object.
        unsafe { self.0.read() }
    }

    #[inline]
    pub fn get_atomically(self) -> Option<Strong> {
        let _held = OBJECTS.of(self.0).lock_outside_gate();
        let value = self.get()?;
        let _mark = inline_count(&value).is_none().then(UnderLock::begin);
        Strong::retain(value)
    }

    #[inline]
    pub fn set(self, value: Id, storing: Storing, is_atomic: bool) {
        // SAFETY: both copying methods take a zone and return an object.
        let copy = |method| unsafe { send(value?, method, (ptr::null::<c_void>(),)) };
        let new = match storing {
            Storing::Reference if !is_atomic && self.get() == value => return,
            Storing::Reference => value.and_then(retain),
            Storing::Copy => copy(known::COPY_WITH_ZONE),
            Storing::MutableCopy => copy(known::MUTABLE_COPY_WITH_ZONE),
        };
        let held = is_atomic.then(|| OBJECTS.of(self.0).lock_outside_gate());
        // SAFETY: `at` was given the offset of a strong variable, and `new` brings a reference.
        let old = unsafe { self.0.replace(new) };
        drop(held);
        if let Some(old) = old {
            // SAFETY: the variable owned this reference, and no longer holds it.
            unsafe { release(old) };
        }
    }
}

/// Takes the locks in one order for all threads.
#[inline]
fn lock_in_order(
    stripes: &'static Stripes<128>,
    variables: [Option<*const c_void>; 2],
) -> (Option<StripeGuard>, Option<StripeGuard>) {
    match variables {
        [None, None] => (None, None),
        [Some(only), None] | [None, Some(only)] => (Some(stripes.of(only).lock()), None),
        [Some(one), Some(other)] => {
            let (one, other) = (stripes.of(one), stripes.of(other));
            let (first, second) =
                if ptr::from_ref(one) < other { (one, other) } else { (other, one) };
            (Some(first.lock()), Some(second.lock()))
        }
    }
}

/// Copies a struct, atomically with respect to each of `variables`, of which there are at most two.
///
/// # Safety
/// Both pointers must be valid for `size` bytes.
#[inline]
pub unsafe fn copy_struct(
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    variables: [Option<*const c_void>; 2],
) {
    let _held = lock_in_order(&STRUCTS, variables);
    // SAFETY: both pointers are valid for `size` bytes.
    unsafe { to.cast::<u8>().copy_from(from.cast(), size) }
}

/// Runs the compiler's function that copies a C++ value to or from one of `variables`.
#[inline]
pub fn with_cxx_value(variables: [Option<*const c_void>; 2], copy: impl FnOnce()) {
    let _held = lock_in_order(&CXX_VALUES, variables);
    let _mark = UnderLock::begin();
    copy();
}
