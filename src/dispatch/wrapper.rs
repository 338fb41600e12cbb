//! Tells a swizzle of an inherited method from an override.
//!
//! A swizzler gives the subclass a method of its own, and calls the inherited IMP from there. That
//! call is not dispatched, and the IMP may have been taken before there was any hook. So such a
//! method is marked as a wrapper as it is added, and hooks that it hides are run round it.
//!
//! The sign is that the program has had the inherited IMP in hand, or has just asked the subclass
//! for the method. If an override that calls `super` is taken for a wrapper, its hooks still run
//! once: `arrival` keeps that send from running them again.

use std::cell::Cell;

use crate::abi::{Class, Imp};
use crate::model::{Locked, Method, MethodMark};
use crate::selector::Selector;
use crate::sys::Thread;

/// What a thread has lately asked about. A class is only an address, since it may have gone.
#[derive(Default)]
pub struct Inquiries {
    /// Classes, and the selectors of methods that they inherited.
    inherited: [Cell<(usize, Option<Selector>)>; 8],
    count: Cell<usize>,
    /// The selector of the last method whose IMP was taken for the first time.
    taken: Cell<Option<Selector>>,
}

fn inquiries() -> &'static Inquiries {
    &Thread::current().locals.dispatch.inquiries
}

/// The program has asked `class` for a method, and this is the one.
pub(super) fn note_inquiry(class: Class, method: Method) {
    if method.owner() != class {
        let Inquiries { inherited, count, .. } = inquiries();
        inherited[count.get() % inherited.len()]
            .set((class.as_ptr().addr(), Some(method.selector())));
        count.update(|count| count.wrapping_add(1));
    }
}

/// The program has exchanged the method, which is why it asked for it.
pub(super) fn end_inquiries(method: Method) {
    for inquiry in &inquiries().inherited {
        if inquiry.get().1 == Some(method.selector()) {
            inquiry.take();
        }
    }
}

/// The program has been given the method's own IMP.
pub(super) fn note_imp_taken(method: Method) {
    method.mark(MethodMark::ImpTaken);
    inquiries().taken.set(Some(method.selector()));
}

/// Whether a method that the class has just been given wraps the one that it inherited.
pub fn is_wrapper(lock: &mut Locked, added: Method) -> bool {
    let Some(inherited) = inherited_by(lock, added) else { return false };
    let asked = (added.owner().as_ptr().addr(), Some(added.selector()));
    inherited.has_mark(MethodMark::ImpTaken)
        || inquiries().inherited.iter().any(|it| it.get() == asked)
}

/// The class's method whose inherited IMP the program is now keeping under another name. Some
/// swizzlers take that IMP only after they have added the method.
pub fn wrapper_that_calls(lock: &mut Locked, class: Class, imp: Imp) -> Option<Method> {
    let own = class.data(lock).methods.find(inquiries().taken.get()?)?;
    (inherited_by(lock, own)?.imp() as usize == imp as usize).then_some(own)
}

fn inherited_by(lock: &mut Locked, method: Method) -> Option<Method> {
    method.owner().superclass()?.search(lock, method.selector())
}
