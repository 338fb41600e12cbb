//! The references of a forwarded message, while `forwardInvocation:` has its invocation.
//!
//! The rule is that of `references.rs`. But code that counts by hand, such as OCMock, was written
//! for runtimes that leave the references to it. For such a handler the runtime only adds
//! references, and never ends one that the handler may have ended. At worst an object then leaks.

use std::cell::Cell;

use super::owned::{OwnedValue, pointer_at};
use super::references::{Family, References};
use super::{Invocation, Slot};
use crate::abi::{Id, Object};
use crate::foundation;
use crate::memory::{Strong, pool};
use crate::selector::{Selector, known};
use crate::sys::Result;

#[derive(Default)]
pub struct Forwarded {
    /// Set while the handler of a message that returns an object or a block is running.
    is_open: Cell<bool>,
    references: Cell<References>,
    /// Only for a message whose caller owns the result.
    owning: Cell<Option<Owning>>,
}

#[derive(Clone, Copy)]
struct Owning {
    selector: Selector,
    family: Family,
    /// The receiver and an invoked result are not known to be the runtime's to release.
    only_adds: bool,
    /// The receiver of an initializer, until a method has consumed it.
    receiver: Id,
    /// With `only_adds`: the owned result of the method that the handler last invoked.
    invoked: Id,
    has_invoked: bool,
}

impl Forwarded {
    #[inline]
    pub fn is_open(&self) -> bool {
        self.is_open.get()
    }

    #[inline]
    pub fn is_owning(&self) -> bool {
        self.owning.get().is_some()
    }

    /// The references are out of their cell meanwhile, since retaining runs the program's code.
    fn update(&self, change: impl FnOnce(&mut References)) {
        let mut references = self.references.take();
        change(&mut references);
        self.references.set(references);
    }
}

/// Releases what the message owns, if its handler throws.
struct Open<'a>(&'a Forwarded);

impl Drop for Open<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.is_open.set(false);
        self.0.owning.take();
        self.0.references.take();
    }
}

impl Invocation {
    /// Runs the handler of a message that returns an object or a block. Gives the reference that is
    /// to be autoreleased, if there is one.
    ///
    /// # Safety
    /// The invocation must hold the message, just as its caller sent it.
    #[inline]
    pub unsafe fn answer(
        &self,
        (receiver, selector): (Object, Selector),
        handler: impl FnOnce(),
    ) -> Option<Strong> {
        let family = Family::of(selector, self.signature, receiver.class().is_meta());
        if family != Family::None {
            // A getter such as `initVector` is taken out of its family by an attribute, which no
            // encoding records.
            let may_be_getter = family == Family::Init
                && selector != known::INIT
                && !selector.name().bytes().ends_with(b":");
            self.forwarded.owning.set(Some(Owning {
                selector,
                family,
                only_adds: may_be_getter
                    || foundation::current().forwarding.may_count_by_hand(receiver),
                receiver: (family == Family::Init).then_some(receiver),
                invoked: None,
                has_invoked: false,
            }));
        }
        let open = Open(&self.forwarded);
        open.0.is_open.set(true);
        handler();
        let references = open.0.references.take();
        match open.0.owning.take() {
            Some(owning) => owning.finish(references, self.object_result()),
            None if references.is_empty() => {}
            None => return references.finish(Family::None, self.object_result()),
        }
        None
    }

    /// For a signature whose result is an object or a block.
    fn object_result(&self) -> Id {
        // SAFETY: the result is a pointer to an object, or null.
        unsafe { Object::from_ptr(pointer_at(self.frame(), &self.signature.plan.result)) }
    }

    #[inline(never)]
    pub(super) fn result_was_set(&self) {
        let (kind, place) = self.signature.kind_and_place(Slot::Result);
        // SAFETY: the result is an object or a block, which the program has just set.
        let owned = unsafe { OwnedValue::of(kind, self.frame(), place) };
        self.forwarded.update(|it| it.set_result(owned.and_then(OwnedValue::into_object)));
    }

    /// Runs `method` for the handler, and takes over the reference that it returns.
    #[inline(never)]
    pub(super) fn call_for_handler(&self, method: impl FnOnce() -> Result<()>) -> Result<()> {
        let Some(mut owning) = self.forwarded.owning.get() else { return method() };
        let (target, family) = (self.target(), owning.family_of(self));
        if family == Family::Init && owning.receiver.take_if(|it| Some(*it) == target).is_none() {
            self.forwarded.update(|it| it.before_method(family, target));
        }
        owning.has_invoked = true;
        self.forwarded.owning.set(Some(owning));

        method()?;
        let Some(mut owning) = self.forwarded.owning.get() else { return Ok(()) };
        let result = self.object_result();
        // An attribute may have taken the method out of its family. Then nothing may be released.
        owning.only_adds |= family != Family::None && result.is_some_and(pool::is_newest_result);
        if owning.only_adds {
            owning.invoked = result.filter(|_| family != Family::None);
            self.forwarded.update(|it| it.set_result(None));
        } else {
            // SAFETY: a method of that family has just returned this.
            self.forwarded.update(|it| unsafe { it.after_method(family, result) });
        }
        self.forwarded.owning.set(Some(owning));
        Ok(())
    }
}

impl Owning {
    /// The family of the method that the invocation now names. Libraries keep a method that they
    /// forward under its name with a prefix, such as `aspects__init`, and invoke that.
    fn family_of(&self, invocation: &Invocation) -> Family {
        let (Some(target), Some(name)) = (invocation.target(), invocation.selector()) else {
            return Family::None;
        };
        let name = name.canonical();
        let is_alias = name.name().bytes().ends_with(self.selector.name().bytes());
        let name = if is_alias { self.selector } else { name };
        Family::of(name, invocation.signature, target.class().is_meta())
    }

    fn finish(self, references: References, result: Id) {
        // The caller gets a reference that the message has had all along.
        if result.is_some() && self.only_adds && [self.invoked, self.receiver].contains(&result) {
            return;
        }
        drop(references.finish(self.family, result));
        // A proxy that ignores messages may give one signature for them all, and so make an
        // initializer of a method such as `-(void)initViews:`. Only an answer shows that it is one.
        if !self.only_adds && (result.is_some() || self.has_invoked) {
            // SAFETY: the caller of the initializer gave up this reference, and no method took it.
            drop(unsafe { References::of_call(self.family, self.receiver) });
        }
    }
}
