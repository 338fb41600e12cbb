//! Stubs that replace a call's selectors with the canonical ones, which are their first words. Each
//! array has one for a plain method, one for a method whose first argument is a selector too, and
//! one for a method that returns its result in memory.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::{Entry, Imp, LayerRecord};

macro_rules! canonicalize {
    ($register:literal) => {
        concat!(
            "test ",
            $register,
            ", ",
            $register,
            "; jz 2f; mov ",
            $register,
            ", [",
            $register,
            "]; 2:"
        )
    };
}

/// Only a send may jump to it, with a [`LayerRecord`] in r11. It goes on to the covered entry.
macro_rules! relay_stub {
    ($selector:literal $(, $argument:literal)?) => {{
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn relay_stub() {
            naked_asm!(
                ".cfi_startproc",
                concat!("mov ", $selector, ", [r11]"),
                $(canonicalize!($argument),)?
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
    ($($register:literal),+) => {{
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn canonicalizing_stub() {
            naked_asm!(".cfi_startproc", $(canonicalize!($register),)+ "jmp r11", ".cfi_endproc")
        }
        canonicalizing_stub
    }};
}

pub static RELAY_STUBS: [Imp; 3] =
    [relay_stub!("rsi"), relay_stub!("rsi", "rdx"), relay_stub!("rdx")];
pub static CANONICALIZING_STUBS: [Imp; 3] =
    [canonicalizing_stub!("rsi"), canonicalizing_stub!("rsi", "rdx"), canonicalizing_stub!("rdx")];
