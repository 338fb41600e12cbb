//! Recognises the code between a call and the call that takes over its autoreleased result.

use std::{ptr, slice};

use super::hook::TAKES_RESULT;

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

/// Whether the code at a return address does nothing but pass the result to one of the functions,
/// or is a hooked call's, which takes the result over by itself.
/// It says no while the dynamic linker has yet to bind that call.
///
/// # Safety
/// The address must be one that a call is about to return to.
#[inline]
pub unsafe fn passes_result_to(return_address: usize, functions: [usize; 3]) -> bool {
    const MOVE_RESULT: [u8; 3] = [0x48, 0x89, 0xc7];
    const END_BRANCH: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
    let mut code = Code(return_address);
    // SAFETY: each read is of the instructions that are about to run, or of a word that they read.
    let callee = unsafe {
        if !code.skip(&MOVE_RESULT) {
            return code.skip(&TAKES_RESULT);
        }
        if code.skip(&[0xe8]) {
            let direct = code.target();
            let mut stub = Code(direct);
            stub.skip(&END_BRANCH);
            stub.skip(&[0xf2]);
            if stub.skip(&[0xff, 0x25]) { Code(stub.target()).read() } else { direct }
        } else if code.skip(&[0xff, 0x15]) {
            Code(code.target()).read()
        } else {
            return false;
        }
    };
    functions.contains(&callee)
}

/// An address in or near machine code.
struct Code(usize);

impl Code {
    /// # Safety
    /// A `T` must be mapped here.
    unsafe fn read<T>(&self) -> T {
        // SAFETY: a `T` is mapped here.
        unsafe { ptr::with_exposed_provenance::<T>(self.0).read_unaligned() }
    }

    /// Moves past these bytes, if they come next. Reads no further than the first that differs.
    ///
    /// # Safety
    /// The address must be in an instruction, and so must the one after each byte that matches.
    #[inline(always)]
    unsafe fn skip(&mut self, bytes: &[u8]) -> bool {
        // SAFETY: each byte is read only after those before it have matched.
        let is_next = (self.0..).zip(bytes).all(|(at, &it)| unsafe { Code(at).read::<u8>() } == it);
        self.0 += if is_next { bytes.len() } else { 0 };
        is_next
    }

    /// # Safety
    /// The address must be that of a 32-bit displacement that ends an instruction.
    unsafe fn target(&self) -> usize {
        // SAFETY: the displacement is part of an instruction.
        (self.0 + 4).wrapping_add_signed(unsafe { self.read::<i32>() } as isize)
    }
}
