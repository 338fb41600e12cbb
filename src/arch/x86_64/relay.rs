//! Stubs that replace a call's selector with the canonical one, which is its first word. Each array
//! is indexed by the register of the receiver.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::{Entry, Imp, LayerRecord};

/// Only a send may jump to it, with a [`LayerRecord`] in r11. It goes on to the covered entry.
macro_rules! relay_stub {
    ($selector:literal) => {{
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn relay_stub() {
            naked_asm!(
                ".cfi_startproc",
                concat!("mov ", $selector, ", [r11]"),
                "mov r11, [r11 + {covered}]",
                "jmp [r11 + {imp}]",
                ".cfi_endproc",
                covered = const offset_of!(LayerRecord, covered),
                imp = const Entry::IMP_OFFSET,
            )
        }
        relay_stub
    }};
}

/// Only a trampoline may jump to it, with an IMP in r11.
macro_rules! canonicalizing_stub {
    ($selector:literal) => {{
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn canonicalizing_stub() {
            naked_asm!(
                ".cfi_startproc",
                concat!("test ", $selector, ", ", $selector),
                "jz 2f",
                concat!("mov ", $selector, ", [", $selector, "]"),
                "2:",
                "jmp r11",
                ".cfi_endproc",
            )
        }
        canonicalizing_stub
    }};
}

pub static RELAY_STUBS: [Imp; 2] = [relay_stub!("rsi"), relay_stub!("rdx")];
pub static CANONICALIZING_STUBS: [Imp; 2] =
    [canonicalizing_stub!("rsi"), canonicalizing_stub!("rdx")];
