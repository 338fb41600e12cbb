//! What a frame has no room for: the upper parts of the vector registers, and how many values are on
//! the x87 stack. A hooked call keeps them if its signature leaves room for them.
//!
//! The functions here change no integer register but rax, rdi and rsi. The frame's own loads are SSE
//! instructions, which leave the upper parts as they are.

use std::arch::naked_asm;
use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;

use super::Frame;
use super::stub::VECTOR_WIDTH;

#[repr(C, align(64))]
pub struct WideRegisters {
    arguments: [[u8; 64]; 8],
    results: [[u8; 64]; 8],
    /// How many bytes of each vector register are kept.
    bytes: u8,
    /// Whether the result may be on the x87 stack.
    may_be_stacked: bool,
    stacked_results: u8,
}

/// How many bytes of each vector register to keep, for a call that may have a vector or a
/// `long double`. Some CPUs lower their clock after any use of zmm.
pub fn wide_bytes(may_have_vectors: bool) -> u8 {
    if may_have_vectors { VECTOR_WIDTH.load(Relaxed) } else { 16 }
}

impl WideRegisters {
    /// Comes before the method runs.
    pub fn expect_result(&mut self, may_be_stacked: bool) {
        self.may_be_stacked = may_be_stacked;
    }

    /// Comes when the frame is given a result that no method has returned.
    pub fn replace_result(&mut self, stacked_results: usize) {
        self.results.iter_mut().for_each(|register| register.fill(0));
        self.stacked_results = stacked_results as u8;
    }
}

/// Saves `esi` bytes of each of the first eight vector registers at rdi, and returns.
macro_rules! save_vectors {
    () => {
        "cmp esi, 32
        jb 5f
        ja 3f
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        vmovaps [rdi + 64 * \\n], ymm\\n
        .endr
        jmp 4f
        3:
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        vmovaps [rdi + 64 * \\n], zmm\\n
        .endr
        4:
        vzeroupper
        5:
        ret"
    };
}

/// The opposite. Upper parts that are all zero are only zeroed, since SSE code is slow on some CPUs
/// while they are in use.
macro_rules! load_vectors {
    () => {
        "cmp esi, 32
        jb 5f
        vxorps xmm8, xmm8, xmm8
        vxorps xmm9, xmm9, xmm9
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        vorps xmm8, xmm8, [rdi + 64 * \\n + 16]
        vorps ymm9, ymm9, [rdi + 64 * \\n + 32]
        .endr
        vorps ymm8, ymm8, ymm9
        vptest ymm8, ymm8
        vzeroupper
        jz 5f
        cmp esi, 32
        ja 3f
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        vmovaps ymm\\n, [rdi + 64 * \\n]
        .endr
        ret
        3:
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        vmovaps zmm\\n, [rdi + 64 * \\n]
        .endr
        5:
        ret"
    };
}

/// # Safety
/// Only a stub may call this, and `bytes` must come from [`wide_bytes`].
#[unsafe(naked)]
pub unsafe extern "C" fn save_wide_arguments(wide: *mut WideRegisters, bytes: u32) {
    naked_asm!(
        ".cfi_startproc",
        "mov [rdi + {bytes}], sil",
        save_vectors!(),
        ".cfi_endproc",
        bytes = const offset_of!(WideRegisters, bytes),
    )
}

/// # Safety
/// Only a stub may call this, once the arguments have been saved.
#[unsafe(naked)]
pub unsafe extern "C" fn load_wide_arguments(wide: *mut WideRegisters) {
    naked_asm!(
        ".cfi_startproc",
        "movzx esi, byte ptr [rdi + {bytes}]",
        load_vectors!(),
        ".cfi_endproc",
        bytes = const offset_of!(WideRegisters, bytes),
    )
}

/// Takes what is on the x87 stack into the frame, whatever the encoding says should be there.
///
/// # Safety
/// Only a stub may call this, as the method has returned.
#[unsafe(naked)]
pub unsafe extern "C" fn save_wide_results(wide: *mut WideRegisters, frame: *mut Frame) {
    naked_asm!(
        ".cfi_startproc",
        "mov byte ptr [rdi + {stacked}], 0
        cmp byte ptr [rdi + {may_be_stacked}], 0
        je 2f
        .irp offset, 0, 16
        fxam
        fnstsw ax
        and ah, 0x45
        cmp ah, 0x41
        je 2f
        fstp tbyte ptr [rsi + {x87} + \\offset]
        inc byte ptr [rdi + {stacked}]
        .endr
        2:
        movzx esi, byte ptr [rdi + {bytes}]
        add rdi, {results}",
        save_vectors!(),
        ".cfi_endproc",
        stacked = const offset_of!(WideRegisters, stacked_results),
        may_be_stacked = const offset_of!(WideRegisters, may_be_stacked),
        bytes = const offset_of!(WideRegisters, bytes),
        results = const offset_of!(WideRegisters, results),
        x87 = const offset_of!(Frame, x87_results),
    )
}

/// # Safety
/// Only a stub may call this, as it is about to return the result.
#[unsafe(naked)]
pub unsafe extern "C" fn load_wide_results(wide: *mut WideRegisters, frame: *mut Frame) {
    naked_asm!(
        ".cfi_startproc",
        "cmp byte ptr [rdi + {stacked}], 1
        jb 2f
        je 6f
        fld tbyte ptr [rsi + {x87} + 16]
        6:
        fld tbyte ptr [rsi + {x87}]
        2:
        movzx esi, byte ptr [rdi + {bytes}]
        add rdi, {results}",
        load_vectors!(),
        ".cfi_endproc",
        stacked = const offset_of!(WideRegisters, stacked_results),
        bytes = const offset_of!(WideRegisters, bytes),
        results = const offset_of!(WideRegisters, results),
        x87 = const offset_of!(Frame, x87_results),
    )
}
