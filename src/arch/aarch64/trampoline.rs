//! The code of a trampoline, and the stub that turns a method call into a block call.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::BlockLiteral;

/// Code that loads x9 from the word `distance` bytes on, and jumps through the word after that.
pub fn trampoline_code(distance: u32) -> [u8; 16] {
    const BR_X17: u32 = 0xd61f_0220;
    const BRK: u32 = 0xd420_0000;
    assert!(distance.is_multiple_of(8) && distance < (1 << 20) - 4, "out of a literal's reach");
    // Offsets count words from their own instruction.
    let load = |register: u32, offset: u32| 0x5800_0000 | (offset / 4) << 5 | register;
    let instructions = [load(9, distance), load(17, distance + 8 - 4), BR_X17, BRK];
    std::array::from_fn(|index| instructions[index / 4].to_le_bytes()[index % 4])
}

/// The body of a function that is `$count` such trampolines, for the pairs of words in `$data`.
macro_rules! trampolines {
    ($data:path, $count:expr) => {
        std::arch::naked_asm!(
            ".p2align 4",
            ".cfi_startproc",
            ".set .Lpair, 0",
            ".rept {count}",
            "adrp x17, {data} + .Lpair",
            "add x17, x17, :lo12:{data} + .Lpair",
            "ldp x9, x17, [x17]",
            "br x17",
            ".set .Lpair, .Lpair + 16",
            ".endr",
            ".cfi_endproc",
            data = sym $data,
            count = const $count,
        )
    };
}

pub(crate) use trampolines;

/// Makes newly written code visible to instruction fetch, on every core. None can have fetched
/// from it before, since it is not executable yet.
pub fn publish_code(code: &[[u8; 16]]) {
    unsafe extern "C" {
        fn __clear_cache(start: *const [u8; 16], end: *const [u8; 16]);
    }
    let range = code.as_ptr_range();
    // SAFETY: the range is mapped, and the compiler's runtime only maintains caches over it.
    unsafe { __clear_cache(range.start, range.end) }
}

/// Turns `(self, _cmd, ...)` into `(block, self, ...)`, for the block in x9.
///
/// # Safety
/// x9 must hold a live block that takes the receiver and the method's arguments.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn block_stub() {
    naked_asm!(
        ".cfi_startproc",
        "mov x1, x0",
        "mov x0, x9",
        "ldr x17, [x9, #{invoke}]",
        "br x17",
        ".cfi_endproc",
        invoke = const offset_of!(BlockLiteral, invoke),
    )
}

// The address of a result in memory has a register of its own.
pub use block_stub as block_stub_stret;

/// Ways to make the function at `start` only jump to `target`, the best first. A function that is
/// too short for those with `bti c` has none of its own.
pub fn jumps(start: usize, target: usize) -> [Option<Vec<u8>>; 3] {
    const LANDING: &[u8] = &0xd503_245f_u32.to_le_bytes();
    let near = |prefix: &[u8]| {
        let words = target.wrapping_sub(start + prefix.len()) as isize >> 2;
        let branch = 0x1400_0000 | (words as u32 & 0x03ff_ffff);
        (-(1 << 25)..1 << 25).contains(&words).then(|| [prefix, &branch.to_le_bytes()].concat())
    };
    // `ldr x17` from the word after these two, and `br x17`.
    let through_word = [0x5800_0051_u32, 0xd61f_0220].map(u32::to_le_bytes);
    let far = [LANDING, through_word.as_flattened(), &target.to_le_bytes()].concat();
    [Some(far), near(LANDING), near(&[])]
}
