//! Recognises the code between a call and the call that takes over its autoreleased result.

use std::{ptr, slice};

/// `mov rdi, rax`, then a direct or an indirect call.
const ADJACENT: usize = 9;
/// The longest sequence that `is_spill` accepts.
const SPILLED: usize = 25;

/// Whether no other call lies between the calls that return to these two addresses.
///
/// # Safety
/// If the addresses are a few instructions apart, the code between them must be readable.
#[inline]
pub unsafe fn is_next_call(first: usize, second: usize) -> bool {
    let distance = second.wrapping_sub(first);
    // SAFETY: this runs only if the addresses are close, and then the caller's code is readable.
    let code = || unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(first), distance) };
    distance <= ADJACENT || distance <= SPILLED && is_spill(code())
}

/// Without optimisation, a call that has a landing pad is followed by a store of rax in the frame,
/// a jump to the next instruction, and a load of rdi.
#[cold]
fn is_spill(code: &[u8]) -> bool {
    let ([0x48, 0x89, 0x45, _, code @ ..] | [0x48, 0x89, 0x85, _, _, _, _, code @ ..]) = code
    else {
        return false;
    };
    let ([0xeb, 0, code @ ..] | [0xe9, 0, 0, 0, 0, code @ ..]) = code else { return false };
    let ([0x48, 0x8b, 0x7d, _, code @ ..] | [0x48, 0x8b, 0xbd, _, _, _, _, code @ ..]) = code
    else {
        return false;
    };
    matches!(code, [0xe8, _, _, _, _] | [0xff, 0x15, _, _, _, _])
}
