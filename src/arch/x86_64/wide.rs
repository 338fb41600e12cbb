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
struct Vectors {
    registers: [[u8; 64]; 8],
    /// Unless this is set, their upper parts are zero.
    are_saved: bool,
}

#[repr(C)]
pub struct WideRegisters {
    /// First, so that it has the address of the whole.
    arguments: Vectors,
    results: Vectors,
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
        self.results.are_saved = false;
        self.stacked_results = stacked_results as u8;
    }
}

/// Saves `esi` bytes of each of the first eight vector registers at rdi, and returns. Upper parts that
/// are all zero, as they nearly always are, are only noted as that.
macro_rules! save_vectors {
    () => {
        "mov byte ptr [rdi + 512], 0
        cmp esi, 32
        jb 5f
        ja 3f
        vorps ymm8, ymm0, ymm1
        .irp n, 2, 3, 4, 5, 6, 7
        vorps ymm8, ymm8, ymm\\n
        .endr
        vextractf128 xmm8, ymm8, 1
        vptest xmm8, xmm8
        jz 4f
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        vmovaps [rdi + 64 * \\n], ymm\\n
        .endr
        jmp 7f
        3:
        vporq zmm8, zmm0, zmm1
        vpternlogq zmm8, zmm2, zmm3, 0xfe
        vpternlogq zmm8, zmm4, zmm5, 0xfe
        vpternlogq zmm8, zmm6, zmm7, 0xfe
        vptestmq k1, zmm8, zmm8
        kmovw eax, k1
        test al, 0xfc
        jz 4f
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        vmovaps [rdi + 64 * \\n], zmm\\n
        .endr
        7:
        mov byte ptr [rdi + 512], 1
        4:
        vzeroupper
        5:
        ret"
    };
}

/// The opposite. Upper parts of zero are not loaded, since SSE code is slow on some CPUs while they
/// are in use.
macro_rules! load_vectors {
    () => {
        "cmp esi, 32
        jb 5f
        vzeroupper
        cmp byte ptr [rdi + 512], 0
        jne 4f
        5:
        ret
        4:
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
