//! References to the values of a call.

use std::ffi::{CStr, CString, c_char};
use std::{mem, ptr};

use super::{Signature, Slot};
use crate::abi::{BLOCK_ON_HEAP, Object};
use crate::arch::{Frame, Place};
use crate::block::Block;
use crate::encoding::Kind;
use crate::memory::{self, Strong};
use crate::selector::Selector;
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
    /// object, and a block that is to stay on the stack.
    ///
    /// # Safety
    /// The place must be the frame's, and must hold null or what `kind` says: an object, a block or
    /// a C string.
    pub unsafe fn of(kind: &Kind, frame: *mut Frame, place: &Place) -> Option<OwnedValue> {
        // SAFETY: the place holds a pointer, to what `kind` says.
        unsafe {
            let value = pointer_at(&mut *frame, place);
            let object = Object::from_ptr(value)?;
            let owned = match kind {
                Kind::Object if memory::is_immortal(object) || memory::is_dying(object) => None,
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

/// The objects that handlers have put in a call, kept until it ends. Under ARC, a handler's own
/// reference is gone as soon as the handler returns.
#[derive(Default)]
pub struct HeldValues(Vec<Strong>);

impl HeldValues {
    /// # Safety
    /// The frame must hold a call of the signature, and the slot an object, a block or null.
    pub unsafe fn add(&mut self, signature: &Signature, slot: Slot, frame: *mut Frame) {
        let (kind, place) = signature.kind_and_place(slot);
        // SAFETY: the place is the frame's, and holds what its kind says.
        if let Some(OwnedValue::Object(object)) = unsafe { OwnedValue::of(kind, frame, place) } {
            self.0.push(object);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Releases them all, unless that would end the life of the call's result. Its reference then
    /// goes to the pool, or to a caller that expects to own the result.
    ///
    /// # Safety
    /// The frame must hold a call of the signature, whose result has been set.
    #[cold]
    pub unsafe fn end(mut self, signature: &Signature, selector: Selector, frame: &mut Frame) {
        if !signature.is_object(Slot::Result) {
            return;
        }
        // SAFETY: the result is a pointer.
        let result = unsafe { pointer_at(frame, &signature.plan.result) };
        let Some(index) = self.0.iter().position(|it| ptr::eq(it.get().as_ptr(), result)) else {
            return;
        };
        let result = self.0.swap_remove(index);
        drop(self);
        match (memory::has_one_reference(result.get()), returns_retained(selector)) {
            (false, _) => drop(result),
            (true, false) => _ = result.autorelease(),
            (true, true) => mem::forget(result),
        }
    }
}

/// Whether the name puts the method in one of the families whose caller owns the result.
fn returns_retained(selector: Selector) -> bool {
    let name = selector.name();
    let mut name = name.bytes();
    while let [b'_', rest @ ..] = name {
        name = rest;
    }
    let families = ["alloc", "copy", "init", "mutableCopy", "new"];
    let mut rests = families.into_iter().filter_map(|family| name.strip_prefix(family.as_bytes()));
    rests.any(|rest| !rest.first().is_some_and(u8::is_ascii_lowercase))
}
