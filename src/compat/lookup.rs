//! Two-step sends, as GCC's runtime and libobjc2 have them: compiled code asks for an IMP, and then
//! calls it. Whatever the receiver and the selector, the IMP can be called with the method's own type.

use smallvec::smallvec;

use super::clang_base;
use super::gcc::selectors::all_typed;
use super::libobjc2::variables::objc_slot;
use crate::abi::{Class, Id, Imp, Object, Sel, Text};
use crate::arch::Returning;
use crate::dispatch::{self, Purpose, find_method, returns_in_registers, send_if_implemented};
use crate::forward;
use crate::foundation;
use crate::invocation::Signature;
use crate::loader::Abi;
use crate::selector::known;
use crate::sys::Thread;

/// What a send to `receiver` runs, when the search starts at `class`.
#[inline(always)]
pub fn imp_for(receiver: Id, class: Option<Class>, name: Option<Sel>, purpose: Purpose) -> Imp {
    let cached = || dispatch::cached_implementation(receiver.and(class)?, name?);
    cached().unwrap_or_else(|| uncached(receiver, name, class, purpose))
}

/// What a send to `receiver` runs. A hit needs no stack frame.
#[inline(always)]
pub fn imp_for_receiver(receiver: Id, name: Option<Sel>) -> Imp {
    #[cold]
    #[inline(never)]
    extern "C-unwind" fn unusual(receiver: Id, name: Option<Sel>) -> Imp {
        let types = name.and_then(|name| name.0.types);
        if receiver.is_none() && types.is_none_or(returns_in_registers) {
            return Returning::Registers.send();
        }
        imp_for(receiver, receiver.map(Object::class), name, Purpose::Message)
    }
    match receiver {
        Some(object) if !object.is_tagged() => {
            imp_for(receiver, Some(object.class()), name, Purpose::Message)
        }
        _ => unusual(receiver, name),
    }
}

#[inline(never)]
extern "C-unwind" fn uncached(
    receiver: Id,
    name: Option<Sel>,
    class: Option<Class>,
    purpose: Purpose,
) -> Imp {
    match (receiver, class, name) {
        (Some(receiver), Some(class), Some(name)) => {
            dispatch::implementation_for(class, name, Some((receiver, purpose)))
                .unwrap_or_else(|| forwarder(receiver, name))
        }
        (None, _, Some(name)) => nil_imp(class, name),
        _ => Returning::Registers.send(),
    }
}

/// What a send to an instance runs. GCC's code and clang's Base never ask for the `_stret` form of
/// a missing method, so for them the selector's types decide.
#[inline(always)]
pub fn imp_of_class(class: Class, name: Sel, asked: Returning) -> Imp {
    #[cold]
    #[inline(never)]
    extern "C-unwind" fn uncached(class: Class, name: Sel, asked: Returning) -> Imp {
        dispatch::implementation_for(class, name, None).unwrap_or_else(|| {
            let is_for_gcc = class.ancestry().any(|class| Abi::of(class) == Some(Abi::Gcc));
            let is_unsaid = is_for_gcc || clang_base::is_loaded();
            let by_types = if is_unsaid { usual_returning(name) } else { None };
            by_types.unwrap_or(asked).forward()
        })
    }
    dispatch::cached_implementation(class, name).unwrap_or_else(|| uncached(class, name, asked))
}

/// How the selector's result is returned; for an untyped one, if all of its name agree.
fn usual_returning(name: Sel) -> Option<Returning> {
    let typed = if name.0.types.is_some() { smallvec![name] } else { all_typed(name.canonical()) };
    let mut ways = typed.into_iter().filter_map(|sel| sel.0.types).map(returning);
    ways.next().filter(|&first| ways.all(|way| way == first))
}

/// Each relative of `objc_msgSend` gives its own kind of zero for nil.
#[inline(never)]
fn nil_imp(class: Option<Class>, name: Sel) -> Imp {
    types_of(class, name).map_or(Returning::Registers, returning).send()
}

#[cold]
#[inline(never)]
fn forwarder(receiver: Object, name: Sel) -> Imp {
    // The caller will not change its receiver, so the forwarding IMP must, when it is called.
    let target = forward::foundation_target(receiver, name);
    if let Some(types) = target.and_then(|target| types_of(Some(target.class()), name)) {
        return returning(types).forward();
    }
    if let Some(imp) = foundation::current().forwarding.imp(receiver, name) {
        return imp;
    }
    let ask_receiver = || {
        // SAFETY: `methodSignatureForSelector:` takes a selector and returns an object.
        let signature =
            unsafe { send_if_implemented::<Id>(receiver, known::METHOD_SIGNATURE, (name,)) }??;
        Some(Signature::read(signature).ok()?.0.returning)
    };
    let by_types = types_of(Some(receiver.class()), name).map(returning);
    by_types.or_else(ask_receiver).unwrap_or(Returning::Registers).forward()
}

/// The selector of a `super` send has no types, but most often names the method that sends it.
fn types_of(class: Option<Class>, name: Sel) -> Option<Text> {
    name.0.types.or_else(|| Some(find_method(class?, name.canonical())?.types()))
}

fn returning(types: Text) -> Returning {
    if returns_in_registers(types) {
        return Returning::Registers;
    }
    Signature::intern(types).map_or(Returning::Registers, |signature| signature.returning)
}

/// Valid until this thread asks for another.
pub fn slot_for(receiver: Id, name: Option<Sel>) -> *mut objc_slot {
    let class = receiver.map(Object::class);
    let method = Some(imp_for(receiver, class, name, Purpose::Message));
    let types = name.and_then(|name| name.0.types);
    thread_slot(objc_slot {
        owner: class,
        cachedFor: class,
        types,
        version: 0,
        method,
        selector: name,
    })
}

/// Puts a slot in the place that this thread has for one.
pub(super) fn thread_slot(value: objc_slot) -> *mut objc_slot {
    let slot = &Thread::current().locals.compat.slot;
    slot.set(value);
    slot.as_ptr()
}
