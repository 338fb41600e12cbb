//! The code of a trampoline, and the stubs that turn a method call into a block call.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::BlockLiteral;

/// Code that loads r11 from the word `distance` bytes on, and jumps through the word after that.
pub fn trampoline_code(distance: u32) -> [u8; 16] {
    // Displacements count from the end of their instruction.
    let [a, b, c, d] = (distance - 7).to_le_bytes();
    let [e, f, g, h] = (distance + 8 - 13).to_le_bytes();
    [0x4c, 0x8b, 0x1d, a, b, c, d, 0xff, 0x25, e, f, g, h, 0xcc, 0xcc, 0xcc]
}

/// The body of a function that is `$count` such trampolines, for the pairs of words in `$data`.
macro_rules! trampolines {
    ($data:path, $count:expr) => {
        std::arch::naked_asm!(
            ".p2align 4",
            ".cfi_startproc",
            ".set .Lpair, 0",
            ".rept {count}",
            "movq {data} + .Lpair(%rip), %r11",
            "jmp *{data} + .Lpair + 8(%rip)",
            ".fill 3, 1, 0xcc",
            ".set .Lpair, .Lpair + 16",
            ".endr",
            ".cfi_endproc",
            data = sym $data,
            count = const $count,
            options(att_syntax),
        )
    };
}

pub(crate) use trampolines;

/// Makes newly written code visible to instruction fetch, which this CPU does by itself.
pub fn publish_code(_code: &[[u8; 16]]) {}

/// Turns `(self, _cmd, ...)` into `(block, self, ...)`, for the block in r11.
///
/// # Safety
/// r11 must hold a live block that takes the receiver and the method's arguments.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn block_stub() {
    naked_asm!(
        ".cfi_startproc",
        "mov rsi, rdi",
        "mov rdi, r11",
        "jmp [r11 + {invoke}]",
        ".cfi_endproc",
        invoke = const offset_of!(BlockLiteral, invoke),
    )
}

/// Turns `(result, self, _cmd, ...)` into `(result, block, self, ...)`, for the block in r11.
///
/// # Safety
/// r11 must hold a live block that takes the receiver and the method's arguments, and returns in
/// memory.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn block_stub_stret() {
    naked_asm!(
        ".cfi_startproc",
        "mov rdx, rsi",
        "mov rsi, r11",
        "jmp [r11 + {invoke}]",
        ".cfi_endproc",
        invoke = const offset_of!(BlockLiteral, invoke),
    )
}

/// Ways to make the function at `start` only jump to `target`, the best first. A function that is
/// too short for those with `endbr64` has none of its own.
pub fn jumps(start: usize, target: usize) -> [Option<Vec<u8>>; 3] {
    const LANDING: &[u8] = &[0xf3, 0x0f, 0x1e, 0xfa];
    let near = |prefix: &[u8]| {
        let distance =
            i32::try_from(target.wrapping_sub(start + prefix.len() + 5) as isize).ok()?;
        Some([prefix, &[0xe9], &distance.to_le_bytes()].concat())
    };
    // This jumps through the word after it.
    let far = [LANDING, &[0xff, 0x25, 0, 0, 0, 0], &target.to_le_bytes()].concat();
    [Some(far), near(LANDING), near(&[])]
}
