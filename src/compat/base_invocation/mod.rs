//! Base's `NSInvocation` and `NSMethodSignature`, in every build of it.

mod methods;
mod plain;
pub mod signature;
mod wrapper;

use std::ffi::c_void;
use std::ptr::NonNull;

pub use methods::adapt;
pub use plain::Plain;
pub use wrapper::{free_blank, is_concrete};

use crate::abi::{Object, Text};
use crate::foundation::Invocations;
use crate::sys::Result;

/// Has no invocations until Base has loaded.
pub struct BaseInvocations;

impl Invocations for BaseInvocations {
    fn exist(&self) -> bool {
        wrapper::base().is_some()
    }

    unsafe fn wrap(&self, state: NonNull<c_void>) -> Result<Object> {
        // SAFETY: the state is a boxed invocation, which the caller gives up.
        unsafe { wrapper::create(state.cast(), methods::OVERRIDES) }
    }

    fn state(&self, object: Object) -> Option<NonNull<c_void>> {
        wrapper::state(object).map(NonNull::cast)
    }

    unsafe fn discard(&self, object: Object) {
        // SAFETY: `wrap` made the object, and the caller's reference ends.
        unsafe { wrapper::discard(object) }
    }

    fn signature(&self, types: Text) -> Result<Object> {
        signature::with_types(types)
    }

    fn types(&self, signature: Object) -> Option<Text> {
        signature::types(signature)
    }
}
