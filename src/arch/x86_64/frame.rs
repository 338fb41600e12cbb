//! The registers of one call on x86-64, saved in memory.

use std::mem::MaybeUninit;

pub type Word = MaybeUninit<u64>;
pub type Vector = MaybeUninit<u128>;

#[repr(C, align(16))]
pub struct Frame {
    /// xmm0 to xmm7.
    pub vectors: [Vector; 8],
    /// rdi, rsi, rdx, rcx, r8, r9.
    pub integers: [Word; 6],
    /// rax, whose low byte tells a variadic callee how many vector registers are in use.
    pub vector_count: Word,
    /// The first stack argument.
    pub stack: *mut u8,
    /// rax, rdx.
    pub integer_results: [Word; 2],
    /// xmm0, xmm1.
    pub vector_results: [Vector; 2],
    /// st0, st1.
    pub x87_results: [Vector; 2],
}
