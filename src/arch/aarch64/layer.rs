//! The stubs of layers that need no register frame.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::{Entry, LayerEntrance, LayerRecord};

/// Enters the layer as a send does if its method still has the remembered IMP, and otherwise jumps
/// to that IMP.
///
/// # Safety
/// Only a trampoline may jump here, with a [`LayerEntrance`] in x9.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn layer_entrance_stub() {
    naked_asm!(
        ".cfi_startproc",
        "ldr x17, [x9, #{remembered}]",
        "ldr x9, [x9, #{layer}]",
        "ldr x10, [x9, #{covered}]",
        "ldr x10, [x10, #{imp}]",
        "cmp x10, x17",
        "b.ne 2f",
        "ldr x17, [x9, #{imp}]",
        "2:",
        "br x17",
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
            "stp x29, x30, [sp, #-32]!",
            ".cfi_def_cfa_offset 32",
            ".cfi_offset x29, -32",
            ".cfi_offset x30, -24",
            "mov x29, sp",
            "stp x0, x1, [sp, #16]",
            "mov x2, x9",
            "bl {filter}",
            "mov x17, x0",
            "ldp x0, x1, [sp, #16]",
            "ldp x29, x30, [sp], #32",
            ".cfi_def_cfa_offset 0",
            ".cfi_restore x29",
            ".cfi_restore x30",
            "cbz x17, 2f",
            "br x17",
            "2:",
            "ret",
            ".cfi_endproc",
            filter = sym $filter,
        )
    };
}

pub(crate) use filter_stub;
