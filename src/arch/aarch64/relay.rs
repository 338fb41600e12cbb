//! Stubs that replace a call's selector with the canonical one, which is its first word. Each array
//! is indexed by the register of the receiver, which is always the first.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::{Entry, Imp, LayerRecord};

pub static RELAY_STUBS: [Imp; 1] = [relay_stub];
pub static CANONICALIZING_STUBS: [Imp; 1] = [canonicalizing_stub];

/// Goes on to the covered entry, whose IMP it loads as a send does.
///
/// # Safety
/// Only a send may jump here, with a [`LayerRecord`] in x9.
#[unsafe(naked)]
unsafe extern "C-unwind" fn relay_stub() {
    naked_asm!(
        ".cfi_startproc",
        "ldr x1, [x9]",
        "ldr x9, [x9, #{covered}]",
        "add x17, x9, #{imp}",
        "ldar x17, [x17]",
        "br x17",
        ".cfi_endproc",
        covered = const offset_of!(LayerRecord, covered),
        imp = const Entry::IMP_OFFSET,
    )
}

/// # Safety
/// Only a trampoline may jump here, with an IMP in x9.
#[unsafe(naked)]
unsafe extern "C-unwind" fn canonicalizing_stub() {
    naked_asm!(
        ".cfi_startproc",
        "cbz x1, 2f",
        "ldr x1, [x1]",
        "2:",
        "mov x17, x9",
        "br x17",
        ".cfi_endproc",
    )
}
