//! How much of the stack may hold a call's arguments.
//!
//! An instead hook runs the method from further down, on a copy. An encoding does not record `...`,
//! and may be wrong. But the arguments lie inside the caller's frame, whose size is in its unwind
//! table. That is read once for each call site.

use std::hash::BuildHasher;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::arch::Link;
use crate::exception::unwinder::{FrameSize, frame_size_at};
use crate::sys::{HASHER, KeptErrno, peek};

const PAGE: usize = 4096;

/// What is copied for a caller that has no unwind table, as far as it can be read.
const WITHOUT_TABLE: usize = PAGE - 16;

/// An entry has the upper bits of a call site's hash, and then one of the two values below or the
/// frame's size in units of 16 bytes.
static KNOWN: [AtomicU64; 4096] = [const { AtomicU64::new(0) }; _];
const SIZE_MASK: u64 = (1 << 24) - 1;
const VARIES: u64 = SIZE_MASK - 1;
const UNKNOWN: u64 = SIZE_MASK;

/// A multiple of 16.
///
/// # Safety
/// The link must be that of a call that has not returned, whose stack arguments start at `stack`.
#[inline]
pub unsafe fn frame_bytes(link: Link, stack: usize) -> usize {
    let address = link.return_address;
    // A library may have been unloaded and another put in its place, so the code is hashed too.
    let word = ptr::with_exposed_provenance::<u64>(address & !(size_of::<u64>() - 1));
    // SAFETY: the word holds the start of an instruction that is to run.
    let hash = HASHER.hash_one((address, unsafe { word.read() }));
    let entry = &KNOWN[hash as usize % KNOWN.len()];
    let mut known = entry.load(Relaxed);
    if (known ^ hash) & !SIZE_MASK != 0 {
        known = hash & !SIZE_MASK | read_table(address);
        entry.store(known, Relaxed);
    }
    match known & SIZE_MASK {
        // On both CPUs, a frame's outgoing arguments are below what its frame pointer points at.
        VARIES if link.frame_pointer.wrapping_sub(stack) / 16 < VARIES as usize => {
            (link.frame_pointer - stack).next_multiple_of(16)
        }
        VARIES | UNKNOWN => peek::readable_stack(stack, WITHOUT_TABLE) & !15,
        units => units as usize * 16,
    }
}

#[cold]
fn read_table(return_address: usize) -> u64 {
    let _errno = KeptErrno::new();
    match frame_size_at(return_address) {
        FrameSize::Fixed(bytes) => (bytes as u64 / 16).min(VARIES - 1),
        FrameSize::Varies => VARIES,
        FrameSize::Unknown => UNKNOWN,
    }
}
