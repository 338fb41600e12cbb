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

impl Frame {
    /// A frame for a new call, whose stack arguments are to be written at `stack`.
    #[inline]
    pub fn outgoing(stack: *mut u8) -> Frame {
        Frame {
            vectors: [Vector::uninit(); 8],
            integers: [Word::uninit(); 6],
            // An upper bound is all that a variadic callee needs.
            vector_count: Word::new(8),
            stack,
            integer_results: [Word::uninit(); 2],
            vector_results: [Vector::uninit(); 2],
            x87_results: [Vector::uninit(); 2],
        }
    }

    #[inline]
    pub fn zero_result_registers(&mut self) {
        self.integer_results = [Word::zeroed(); 2];
        self.vector_results = [Vector::zeroed(); 2];
        self.x87_results = [Vector::zeroed(); 2];
    }

    /// A function that returns in memory gives the address back in rax.
    #[inline]
    pub(in crate::arch) fn return_result_address(&mut self) {
        self.integer_results[0] = self.integers[0];
    }
}

// The stubs spell these offsets out.
const _: () = {
    use std::mem::offset_of;
    assert!(offset_of!(Frame, vectors) == 0);
    assert!(offset_of!(Frame, integers) == 128);
    assert!(offset_of!(Frame, vector_count) == 176);
    assert!(offset_of!(Frame, stack) == 184);
    assert!(offset_of!(Frame, integer_results) == 192);
    assert!(offset_of!(Frame, vector_results) == 208);
    assert!(offset_of!(Frame, x87_results) == 240);
    assert!(size_of::<Frame>() == 272);
};
