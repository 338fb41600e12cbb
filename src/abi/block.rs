//! Block literals and `__block` variables, as compilers lay them out.

use std::sync::atomic::{AtomicPtr, AtomicU32};

use super::{ClassRecord, Imp};

/// A heap copy, whose references are counted.
pub const BLOCK_ON_HEAP: u32 = 1 << 24;
pub const BLOCK_HAS_HELPERS: u32 = 1 << 25;
pub const BLOCK_IS_GLOBAL: u32 = 1 << 28;
pub const BLOCK_RETURNS_IN_MEMORY: u32 = 1 << 29;
pub const BLOCK_HAS_SIGNATURE: u32 = 1 << 30;

#[repr(C)]
pub struct BlockLiteral {
    pub isa: *const ClassRecord,
    pub flags: u32,
    pub reserved: u32,
    pub invoke: Imp,
    pub descriptor: *const BlockDescriptor,
}

/// Followed by [`Helpers`] and by a signature, each if its flag is set.
#[repr(C)]
pub struct BlockDescriptor {
    pub reserved: usize,
    pub size: usize,
}

/// The compiler's functions that copy and destroy what a block or a cell holds.
#[repr(C)]
pub struct Helpers<T> {
    pub copy: unsafe extern "C-unwind" fn(to: *mut T, from: *const T),
    pub dispose: unsafe extern "C-unwind" fn(*const T),
}

/// The home of a `__block` variable. Followed by [`Helpers`] if its flag is set, then the variable.
#[repr(C)]
pub struct BlockCell {
    pub isa: usize,
    pub forwarding: AtomicPtr<BlockCell>,
    pub flags: AtomicU32,
    pub size: u32,
}
