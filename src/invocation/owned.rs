//! References to the values of a call.

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use crate::abi::{BLOCK_ON_HEAP, Object};
use crate::arch::{Frame, Place};
use crate::block::Block;
use crate::encoding::Kind;
use crate::memory::{self, Strong, pool_loan};
use crate::sys::OrRecord;

/// A pointer value that is kept alive.
pub(super) enum OwnedValue {
    /// An object, or a block on the heap.
    Object(Strong),
    String(CString),
}

impl OwnedValue {
    /// Retains or copies the value at `place`, and leaves any copy there. Owns nothing of what it
    /// cannot keep alive, since the release would touch freed memory or a dead frame: a dying
    /// object, an autorelease pool, and a block that is to stay on the stack.
    ///
    /// # Safety
    /// The place must be the frame's, and must hold null or what `kind` says: an object, a block or
    /// a C string.
    pub unsafe fn of(kind: &Kind, frame: *mut Frame, place: &Place) -> Option<OwnedValue> {
        // SAFETY: the place holds a pointer, to what `kind` says.
        unsafe {
            let value = pointer_at(&mut *frame, place);
            let object = Object::from_ptr(value)?;
            // A mock is given matchers in place of blocks.
            let is_object = || object.is_tagged() || Block::new(object).checked().is_err();
            let kind = if *kind == Kind::Block && is_object() { &Kind::Object } else { kind };
            let owned = match kind {
                Kind::Object if memory::is_immortal(object) || memory::is_dying(object) => None,
                Kind::Object if pool_loan::is_pool(object) => None,
                Kind::Object => Strong::retain(object).map(OwnedValue::Object),
                Kind::Block => {
                    let copy = Block::new(object).copy().or_record();
                    let copy = copy.filter(|copy| copy.get().has(BLOCK_ON_HEAP))?;
                    Some(OwnedValue::Object(Strong::adopt(copy.into_raw())))
                }
                _ => Some(OwnedValue::String(CStr::from_ptr(value).to_owned())),
            }?;
            (*frame).write(place, ptr::from_ref(&owned.as_ptr()).cast());
            Some(owned)
        }
    }

    pub fn into_object(self) -> Option<Strong> {
        if let OwnedValue::Object(object) = self { Some(object) } else { None }
    }

    pub fn as_ptr(&self) -> *const c_char {
        match self {
            OwnedValue::Object(object) => object.get().as_ptr(),
            OwnedValue::String(copy) => copy.as_ptr(),
        }
    }
}

/// # Safety
/// The place must be the frame's, and must hold a pointer.
pub unsafe fn pointer_at(frame: &mut Frame, place: &Place) -> *const c_char {
    let mut value: *const c_char = ptr::null();
    // SAFETY: a pointer fits.
    unsafe { frame.read(place, (&raw mut value).cast()) };
    value
}
