//! The stubs of layers that need no register frame.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::{Entry, LayerEntrance, LayerRecord};

/// Enters the layer as a send does if its method still has the remembered IMP, and otherwise jumps
/// to that IMP.
///
/// # Safety
/// Only a trampoline may jump here, with a [`LayerEntrance`] in r11.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn layer_entrance_stub() {
    naked_asm!(
        ".cfi_startproc",
        "mov r10, [r11 + {layer}]",
        "mov r10, [r10 + {covered}]",
        "mov r10, [r10 + {imp}]",
        "cmp r10, [r11 + {remembered}]",
        "jne 2f",
        "mov r11, [r11 + {layer}]",
        "jmp [r11 + {imp}]",
        "2:",
        "jmp [r11 + {remembered}]",
        ".cfi_endproc",
        layer = const offset_of!(LayerEntrance, layer),
        remembered = const offset_of!(LayerEntrance, imp),
        covered = const offset_of!(LayerRecord, covered),
        imp = const Entry::IMP_OFFSET,
    )
}

/// The body of a layer's IMP, for a method that takes and returns nothing. It calls
/// `$filter(receiver, selector, layer)`, and then jumps to the IMP that gives, if any. So the
/// method runs with nothing of the layer's left on the stack.
macro_rules! filter_stub {
    ($filter:path) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            "sub rsp, 24",
            ".cfi_def_cfa_offset 32",
            "mov [rsp], rdi",
            "mov [rsp + 8], rsi",
            "mov rdx, r11",
            "call {filter}",
            "mov rdi, [rsp]",
            "mov rsi, [rsp + 8]",
            "add rsp, 24",
            ".cfi_def_cfa_offset 8",
            "test rax, rax",
            "jz 2f",
            "jmp rax",
            "2:",
            "ret",
            ".cfi_endproc",
            filter = sym $filter,
        )
    };
}

pub(crate) use filter_stub;
