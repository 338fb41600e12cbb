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

impl Frame {
    /// A frame for a new call, whose stack arguments are to be written at `stack`.
    #[inline]
    pub fn outgoing(stack: *mut u8) -> Frame {
        Frame {
            vectors: [Vector::uninit(); 8],
            integers: [Word::uninit(); 8],
            result_address: Word::uninit(),
            stack,
            integer_results: [Word::uninit(); 2],
            vector_results: [Vector::uninit(); 4],
        }
    }

    pub(in crate::arch) fn zero_result_registers(&mut self) {
        self.integer_results = [Word::zeroed(); 2];
        self.vector_results = [Vector::zeroed(); 4];
    }

    /// A function that returns in memory gives nothing back.
    #[inline]
    pub(in crate::arch) fn return_result_address(&mut self) {}
}

// The stubs spell these offsets out.
const _: () = {
    use std::mem::offset_of;
    assert!(offset_of!(Frame, vectors) == 0);
    assert!(offset_of!(Frame, integers) == 128);
    assert!(offset_of!(Frame, result_address) == 192);
    assert!(offset_of!(Frame, stack) == 200);
    assert!(offset_of!(Frame, integer_results) == 208);
    assert!(offset_of!(Frame, vector_results) == 224);
    assert!(size_of::<Frame>() == 288);
};
