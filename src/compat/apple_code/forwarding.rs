//! Has the runtime forward messages in Base's place, in Apple's order and with the runtime's
//! invocations. Base's closures misplace some arguments, and return rubbish if given no result.

use std::ffi::CStr;
use std::sync::OnceLock;

use crate::abi::{Class, Id, Object, Sel, Text};
use crate::arch::Returning;
use crate::compat::base_invocation::signature;
use crate::compat::forwarding::{ask_for_signature, hook_addresses};
use crate::compat::gcc::selectors;
use crate::compat::original::Original;
use crate::dispatch::{find_method, resolve_method};
use crate::invocation::Signature;
use crate::model::Section;
use crate::root::{self, Methods, methods};
use crate::selector::{Selector, known};
use crate::sys::{KeptErrno, OrRecord};

static BASES_HOOKS: OnceLock<[usize; 4]> = OnceLock::new();

/// False again if the program sets a hook of its own.
#[inline]
pub fn is_taken_over() -> bool {
    BASES_HOOKS.get().is_some_and(|bases| *bases == hook_addresses())
}

/// What the receiver says, except where code for GNUstep counts on the types of the selector.
pub fn signature_for(receiver: Object, name: Sel) -> Id {
    let _errno = KeptErrno::new();
    let from_types = |types| signature::with_types(types).ok();
    if let Some(types) = name.0.types.filter(|&it| has_remote_qualifiers(it)) {
        return from_types(types);
    }
    if let Some(given) = ask_for_signature(receiver, name) {
        note_large_result(name, given);
        return Some(given);
    }
    // Code for Apple's ABI refuses a message by giving no signature.
    if find_method(receiver.class(), known::METHOD_SIGNATURE).is_some_and(|it| it.minds_aliases()) {
        return None;
    }
    from_types(name.0.types.or_else(|| selectors::only_typed(name.canonical().name())?.0.types)?)
}

/// Base's `methodForSelector:` never asks for `_objc_msgForward_stret`. It gets that for a name whose
/// types say so, and Base registers those of each message that it forwards.
fn note_large_result(name: Sel, signature: Object) {
    if let Ok((signature, _)) = Signature::read(signature)
        && signature.returning == Returning::Memory
    {
        selectors::intern(name.canonical(), Some(signature.text()));
    }
}

/// Distributed objects need `oneway`, `bycopy` and the like, which only the sender may know.
fn has_remote_qualifiers(types: Text) -> bool {
    let is_qualified = |encoding: &CStr| {
        encoding.to_bytes().iter().find(|&&it| it != b'r').is_some_and(|it| b"nNoORV".contains(it))
    };
    Signature::intern(types).is_ok_and(|it| it.encodings().any(is_qualified))
}

/// Base's give no signature for a method that only a protocol declares. A multicast delegate forwards
/// the optional ones with Apple's.
static SIGNATURES: Methods = methods! {
    fn c"methodSignatureForSelector:"(this, name: Option<Sel>) -> Id { known_signature(this.class(), name?) }
    fn c"instanceMethodSignatureForSelector:"(class, name: Option<Sel>) -> Id {
        known_signature(class.as_class()?, name?)
    }
};

fn known_signature(class: Class, name: Sel) -> Id {
    signature::with_types(known_types(class, name.canonical())?).or_record()
}

fn known_types(class: Class, selector: Selector) -> Option<Text> {
    if let Some(method) = resolve_method(class, selector) {
        return Some(method.types());
    }
    let sections = [true, false].map(|required| Section { required, instance: !class.is_meta() });
    let mut protocols = class.non_meta().ancestry().flat_map(|it| it.protocols().oldest_first());
    let declared =
        protocols.find_map(|it| sections.iter().find_map(|&part| it.find_method(part, selector)));
    Some(declared?.types)
}

/// Takes Base's `NSObject`.
pub fn take_over(root: Class) {
    BASES_HOOKS.get_or_init(hook_addresses);
    Original::new().replace(Some(root), &SIGNATURES[0]);
    Original::new().replace(Some(root.metaclass()), &SIGNATURES[1]);
    if let Some(refusal) =
        root::FORWARDING.iter().find(|it| it.name == c"doesNotRecognizeSelector:")
    {
        Original::new().replace(Some(root), refusal);
    }
}
