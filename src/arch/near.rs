//! What the library owes to the copy of the hit path that `objrt-cc` links into each image, from
//! `crates/cc/near`. No header declares any of it.
//!
//! The copy hides the usual names of the sends, so it needs others for what it cannot finish.

#![allow(non_snake_case, non_upper_case_globals, reason = "they are C symbols")]

use std::mem::offset_of;

use crate::abi::{Cache, ClassRecord, Entry, SelectorRecord, TAG_MASK};
use crate::arch;

/// Raise this for any change to a hit that moves no field: how a key picks its bucket, the order or
/// width of the loads, or the registers that an IMP is given.
const PROBE_VERSION: u8 = 3;

// The version stands for these too.
const _: () = assert!(offset_of!(Entry, flags) == 25 && Entry::TELLS_CALLS_APART == 1 << 7);

const fn byte(value: usize) -> u8 {
    assert!(value <= u8::MAX as usize);
    value as u8
}

/// All that a hit depends on. A copy that was built for other bytes never reads a cache.
/// cbindgen:ignore
#[unsafe(no_mangle)]
static __objrt_cache_layout: u64 = u64::from_le_bytes([
    PROBE_VERSION,
    byte(TAG_MASK),
    byte(offset_of!(ClassRecord, cache)),
    byte(offset_of!(ClassRecord, cache_mask)),
    byte(offset_of!(Cache, mask)),
    byte(offset_of!(Cache, buckets)),
    byte(offset_of!(Entry, selector) + offset_of!(SelectorRecord, key)),
    byte(Entry::IMP_OFFSET),
]);

/// cbindgen:ignore
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objrt_far_msgSend() {
    arch::send!(Registers)
}

/// cbindgen:ignore
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objrt_far_msgSend_stret() {
    arch::send!(Memory)
}

/// cbindgen:ignore
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objrt_far_msgSendSuper2() {
    arch::send_super!(Registers, above)
}
