//! The references that a call owns, when a handler stands between its caller and the method.
//!
//! There is one rule, which is ARC's: the selector's family says who owns a result, and an
//! initializer owns its receiver. A handler never supplies a reference, and never ends one.

use std::mem;

use smallvec::SmallVec;

use super::owned::OwnedValue;
use super::{Signature, Slot};
use crate::abi::Id;
use crate::arch::{Frame, Place};
use crate::encoding::Kind;
use crate::memory::{self, Strong};
use crate::selector::Selector;

/// What a method does with references, as clang reads that from its name and its result's type.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Family {
    /// Its caller does not own the result.
    #[default]
    None,
    /// `alloc`, `copy`, `mutableCopy` and `new`: its caller owns the result.
    Create,
    /// `init`: its caller owns the result, and gives up a reference to the receiver.
    Init,
}

impl Family {
    pub fn of(selector: Selector, signature: &Signature, is_class_method: bool) -> Family {
        Family::by_name(selector, is_class_method).if_returning_object(signature)
    }

    /// clang does not count a block as an object here.
    #[inline]
    pub fn if_returning_object(self, signature: &Signature) -> Family {
        if matches!(signature.types.result.ty.kind, Kind::Object) { self } else { Family::None }
    }

    pub fn by_name(selector: Selector, is_class_method: bool) -> Family {
        let name = selector.name();
        let mut name = name.bytes();
        while let [b'_', rest @ ..] = name {
            name = rest;
        }
        let starts_with = |word: &str| {
            let rest = name.strip_prefix(word.as_bytes());
            rest.is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_lowercase))
        };
        if ["alloc", "copy", "mutableCopy", "new"].into_iter().any(starts_with) {
            Family::Create
        } else if starts_with("init") && !is_class_method {
            Family::Init
        } else {
            Family::None
        }
    }
}

/// Dropping it releases them all, which is right for a call that throws.
#[derive(Default)]
pub struct References {
    result: Option<Strong>,
    /// The receiver of an initializer, until a method has consumed it.
    receiver: Option<Strong>,
    /// Arguments, and results that were replaced. A handler may use them until the call ends.
    held: SmallVec<[Strong; 2]>,
}

impl References {
    /// # Safety
    /// The call must be beginning, and `family` must be that of the message that its caller sent.
    pub unsafe fn of_call(family: Family, receiver: Id) -> References {
        let mut references = References::default();
        if let (Some(receiver), Family::Init) = (receiver, family) {
            // SAFETY: the caller of an initializer gives it a reference.
            references.receiver = Some(unsafe { Strong::adopt(receiver) });
        }
        references
    }

    pub fn is_empty(&self) -> bool {
        self.result.is_none() && self.receiver.is_none() && self.held.is_empty()
    }

    pub fn result(&self) -> Id {
        self.result.as_ref().map(Strong::get)
    }

    pub fn holds_only_others(&self) -> bool {
        self.result.is_none() && !self.held.is_empty()
    }

    /// Keeps an object until the call ends.
    pub fn hold(&mut self, object: Option<Strong>) {
        self.held.extend(object);
    }

    /// The call has a new result, and owns this reference to it.
    pub fn set_result(&mut self, reference: Option<Strong>) {
        let replaced = mem::replace(&mut self.result, reference);
        self.hold(replaced);
    }

    /// Comes before a method of that family runs. An initializer is given a reference to consume.
    pub fn before_method(&mut self, family: Family, receiver: Id) {
        if let (Some(receiver), Family::Init) = (receiver, family) {
            let callers = self.receiver.take_if(|it| it.get() == receiver);
            mem::forget(callers.or_else(|| Strong::retain(receiver)));
        }
    }

    /// # Safety
    /// A method of that family must just have returned this result.
    pub unsafe fn after_method(&mut self, family: Family, result: Id) {
        self.set_result(match result {
            // SAFETY: such a method gives its caller a reference.
            Some(owned) if family != Family::None => Some(unsafe { Strong::adopt(owned) }),
            _ => None,
        });
    }

    /// The result has come from another thread. An initializer that ran there and gave another
    /// object has released the receiver.
    pub fn after_answer_from_elsewhere(&mut self) {
        let result = self.result();
        mem::forget(self.receiver.take_if(|it| Some(it.get()) != result));
    }

    /// Ends a call that returns `result` to a caller who sent a message of that family. Gives the
    /// reference that is to be autoreleased, if there is one.
    #[must_use]
    pub fn finish(mut self, family: Family, result: Id) -> Option<Strong> {
        if family == Family::None {
            return self.result.take();
        }
        match (self.result.take(), result) {
            (Some(reference), _) => mem::forget(reference),
            // The call was redirected to a method of another family.
            (None, Some(unowned)) => _ = memory::retain(unowned),
            (None, None) => {}
        }
        None
    }
}

/// A reference to the object in a slot, or to a copy of the block there, which takes its place.
///
/// # Safety
/// The frame must hold a call of the signature, with an object, a block or nil in the slot's place.
pub unsafe fn own_object(
    signature: &Signature,
    slot: Slot,
    frame: *mut Frame,
    place: &Place,
) -> Option<Strong> {
    // SAFETY: the place is the frame's, and holds what its kind says.
    unsafe { OwnedValue::of(signature.kind_and_place(slot).0, frame, place) }?.into_object()
}
