//! How much of the stack may hold a call's arguments.
//!
//! An instead hook runs the method from further down, on a copy. An encoding does not record `...`,
//! and may be wrong. But the arguments lie inside the caller's frame, whose size is in its unwind
//! table. That is read once for each call site.

use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::arch::{Link, seldom};
use crate::exception::unwinder::{FrameSize, frame_size_at};
use crate::invocation::Signature;
use crate::sys::{KeptErrno, peek, stack_left_below};

const PAGE: usize = 4096;

/// What is copied for a caller that has no unwind table, as far as it can be read.
const WITHOUT_TABLE: usize = PAGE - 16;

/// What is copied of a large frame for a method with no argument, which cannot be variadic.
pub const WITH_NO_ARGUMENTS: usize = PAGE;

/// An entry has a tag from a call site's hash, and then one of the two values below or the
/// frame's size in units of 16 bytes.
static KNOWN: [AtomicU64; 4096] = [const { AtomicU64::new(0) }; _];
const SIZE_MASK: u64 = (1 << 24) - 1;
const VARIES: u64 = SIZE_MASK - 1;
const UNKNOWN: u64 = SIZE_MASK;

/// Fibonacci hashing.
const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

/// A multiple of 16.
///
/// # Safety
/// The link must be that of a call that has not returned, whose stack arguments start at `stack`.
#[inline(always)]
pub unsafe fn frame_bytes(link: Link, stack: usize) -> usize {
    let address = link.return_address;
    // A library may have been unloaded and another put in its place, so the code is hashed too.
    let word = ptr::with_exposed_provenance::<u64>(address & !(size_of::<u64>() - 1));
    // SAFETY: the word holds the start of an instruction that is to run.
    let tag = (address as u64 ^ unsafe { word.read() }).wrapping_mul(MIX) & !SIZE_MASK;
    let entry = &KNOWN[(tag >> (u64::BITS - KNOWN.len().ilog2())) as usize];
    let mut known = entry.load(Relaxed) ^ tag;
    if seldom(known > SIZE_MASK) {
        known = read_table(address);
        entry.store(tag | known, Relaxed);
    }
    match known {
        units @ ..VARIES => units as usize * 16,
        VARIES if (link.frame_pointer.wrapping_sub(stack) / 16) < VARIES as usize => {
            // On both CPUs, a frame's outgoing arguments are below what its frame pointer points at.
            (link.frame_pointer - stack).next_multiple_of(16)
        }
        _ => without_table(stack),
    }
}

/// The most that is copied of any frame, since a large one may not fit the stack twice. A multiple
/// of 16.
#[cold]
pub fn most_for(signature: &Signature, stack: usize) -> usize {
    /// For a stack of unknown size.
    const UNNAMED: usize = 4 * PAGE;
    if signature.arguments.len() == 2 {
        return WITH_NO_ARGUMENTS;
    }
    let unnamed = stack_left_below(stack).map_or(UNNAMED, |left| left / 2);
    (signature.plan.stack_size + unnamed).next_multiple_of(16)
}

#[cold]
fn without_table(stack: usize) -> usize {
    peek::readable_stack(stack, WITHOUT_TABLE) & !15
}

#[cold]
#[inline(never)]
fn read_table(return_address: usize) -> u64 {
    let _errno = KeptErrno::new();
    match frame_size_at(return_address) {
        FrameSize::Fixed(bytes) => (bytes as u64 / 16).min(VARIES - 1),
        FrameSize::Varies => VARIES,
        FrameSize::Unknown => UNKNOWN,
    }
}
