//! The registers of one call on AArch64, saved in memory.

use std::mem::MaybeUninit;

pub type Word = MaybeUninit<u64>;
pub type Vector = MaybeUninit<u128>;

#[repr(C, align(16))]
pub struct Frame {
    /// q0 to q7.
    pub vectors: [Vector; 8],
    /// x0 to x7.
    pub integers: [Word; 8],
    /// x8, the address for a result in memory.
    pub result_address: Word,
    /// The first stack argument.
    pub stack: *mut u8,
    /// x0, x1.
    pub integer_results: [Word; 2],
    /// q0 to q3.
    pub vector_results: [Vector; 4],
}
