//! Stubs that replace a call's selectors with the canonical ones, which are their first words. Each
//! array has one for a plain method, and one for a method whose first argument is a selector too.

use std::arch::naked_asm;
use std::mem::offset_of;

use crate::abi::{Entry, Imp, LayerRecord};

macro_rules! canonicalize {
    ($register:literal) => {
        concat!("cbz ", $register, ", 2f; ldr ", $register, ", [", $register, "]; 2:")
    };
}

/// Only a send may jump to it, with a [`LayerRecord`] in x9. It goes on to the covered entry, whose
/// IMP it loads as a send does.
macro_rules! relay_stub {
    ($($argument:literal)?) => {{
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn relay_stub() {
            naked_asm!(
                ".cfi_startproc",
                "ldr x1, [x9]",
                $(canonicalize!($argument),)?
                "ldr x9, [x9, #{covered}]",
                "add x17, x9, #{imp}",
                "ldar x17, [x17]",
                "br x17",
                ".cfi_endproc",
                covered = const offset_of!(LayerRecord, covered),
                imp = const Entry::IMP_OFFSET,
            )
        }
        relay_stub
    }};
}

/// Only a trampoline may jump to it, with an IMP in x9.
macro_rules! canonicalizing_stub {
    ($($register:literal),+) => {{
        #[unsafe(naked)]
        unsafe extern "C-unwind" fn canonicalizing_stub() {
            naked_asm!(
                ".cfi_startproc",
                $(canonicalize!($register),)+
                "mov x17, x9",
                "br x17",
                ".cfi_endproc",
            )
        }
        canonicalizing_stub
    }};
}

pub static RELAY_STUBS: [Imp; 2] = [relay_stub!(), relay_stub!("x2")];
pub static CANONICALIZING_STUBS: [Imp; 2] =
    [canonicalizing_stub!("x1"), canonicalizing_stub!("x1", "x2")];
