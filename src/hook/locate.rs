//! Finds the receiver of a hooked call, where the encoding is wrong about how the result travels.
//!
//! On x86-64 the address of a result in memory comes first, and moves every other argument along.
//! The encoding does not always say so, but the call does: `_cmd` is in the register after the
//! receiver.

use std::iter;

use crate::abi::{Class, TAG_MASK};
use crate::arch::{self, Frame};
use crate::invocation::Signature;
use crate::selector::{Selector, canonical_address};
use crate::sys::{KeptErrno, peek};

/// The signature by which to read the call. The receiver is an instance of `class` or of a subclass.
#[inline(always)]
pub fn locate(
    frame: &Frame,
    encoded: &'static Signature,
    selector: Selector,
    class: Option<Class>,
) -> &'static Signature {
    // SAFETY: any word is a number.
    let is_plain = unsafe { frame.register::<usize>(1) } == selector.key().as_ptr().addr()
        && encoded.returning.receiver_register() == 0;
    if is_plain || !arch::RESULT_ADDRESS_SHIFTS_ARGUMENTS {
        return encoded;
    }
    locate_any(frame, encoded, selector, class)
}

#[inline(never)]
fn locate_any(
    frame: &Frame,
    encoded: &'static Signature,
    selector: Selector,
    class: Option<Class>,
) -> &'static Signature {
    let first = encoded.returning.receiver_register();
    // A receiver is not a selector, so this register settles it. The next may only be stale.
    if holds(frame, 1, selector) {
        return if first == 0 { encoded } else { encoded.with_other_result() };
    }
    if first == 0 && is_moved(frame, encoded, selector, class) {
        encoded.with_other_result()
    } else {
        encoded
    }
}

#[inline]
fn holds(frame: &Frame, register: usize, selector: Selector) -> bool {
    // SAFETY: any word is a number.
    let (word, key) =
        (unsafe { frame.register::<usize>(register) }, selector.key().as_ptr().addr());
    word == key || canonical_address(word) == key
}

/// Whether a result that is encoded as in registers has moved the receiver along. A program may also
/// call an IMP under another name or with none, so no register is trusted.
#[cold]
fn is_moved(frame: &Frame, encoded: &Signature, selector: Selector, class: Option<Class>) -> bool {
    let (is_selector_moved, is_scalar) = (holds(frame, 2, selector), encoded.returns_scalar());
    // SAFETY: any word is a number.
    let second = unsafe { frame.register::<usize>(1) };
    match class {
        _ if is_selector_moved && !is_scalar && encoded.has_had_other_result() => true,
        _ if is_scalar && !is_selector_moved => false,
        Some(class) if second != 0 && second & TAG_MASK == 0 => is_instance(second, class),
        _ => is_selector_moved && !is_scalar,
    }
}

/// The address may be anything.
fn is_instance(address: usize, class: Class) -> bool {
    /// Ends a walk through memory that only looks like classes.
    const DEEPEST: usize = 4096;
    let _errno = KeptErrno::new();
    let superclass = |&class: &usize| peek::word(class.checked_add(size_of::<usize>())?);
    iter::successors(peek::word(address), superclass)
        .take(DEEPEST)
        .any(|it| it == class.as_ptr().addr())
}
