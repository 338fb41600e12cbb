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
use crate::dispatch::find_method;
use crate::invocation::Signature;
use crate::root;
use crate::selector::known;
use crate::sys::KeptErrno;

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

/// Takes Base's `NSObject`.
pub fn take_over(root: Class) {
    BASES_HOOKS.get_or_init(hook_addresses);
    if let Some(refusal) =
        root::FORWARDING.iter().find(|it| it.name == c"doesNotRecognizeSelector:")
    {
        Original::new().replace(Some(root), refusal);
    }
}
