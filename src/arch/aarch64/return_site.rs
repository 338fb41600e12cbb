//! Recognises the code between a call and the call that takes over its autoreleased result.

use std::ptr;

/// The compiler's marker instruction, then `bl`. Any more bytes would leave room for a third call.
const ADJACENT: usize = 8;
/// `mov x29, x29`.
const MARKER: u32 = 0xaa1d_03fd;
const BRANCH_TO_NEXT: u32 = 0x1400_0001;

/// Whether no other call lies between the calls that return to these two addresses.
///
/// # Safety
/// If the addresses are a few instructions apart, the code between them must be readable.
#[inline]
pub unsafe fn is_next_call(first: usize, second: usize) -> bool {
    let distance = second.wrapping_sub(first);
    // SAFETY: this runs only if the addresses are close, and then the caller's code is readable.
    let code = || unsafe { *ptr::with_exposed_provenance(first) };
    distance <= ADJACENT || distance == size_of::<[u32; 5]>() && is_spill(code())
}

/// Without optimisation, a call that has a landing pad is followed by a store of x0 in the frame,
/// a branch to the next instruction, and a load of x0.
#[cold]
fn is_spill([store, branch, load, marker, _]: [u32; 5]) -> bool {
    let moves_x0 = |instruction: u32| instruction & 0xfe00_001f == 0xf800_0000;
    moves_x0(store) && branch == BRANCH_TO_NEXT && moves_x0(load) && marker == MARKER
}

/// Whether the code at a return address does nothing but pass the result to one of the functions.
/// The compiler puts its marker before a call of those alone.
///
/// # Safety
/// The address must be one that a call is about to return to.
#[inline]
pub unsafe fn passes_result_to(return_address: usize, _functions: [usize; 3]) -> bool {
    // SAFETY: the instruction is about to run.
    unsafe { *ptr::with_exposed_provenance::<u32>(return_address) == MARKER }
}
