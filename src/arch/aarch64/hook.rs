//! The stubs of a hooked call.
//!
//! `hook_stub` keeps the link register in the call's record and never moves sp, so the method finds
//! every argument where the caller put it. From then on x29 points at the record's
//! [`Link`](crate::arch::Link), which profilers take for a frame record. x19 has the return address
//! too, for unwinders that see only the registers and the stack.

use std::arch::naked_asm;

use super::Frame;
use super::stub::{arguments, enter, leave, results};
use crate::abi::Imp;

/// The numbers of these registers in unwind tables.
pub const FRAME_POINTER: u16 = 29;
pub const STACK_POINTER: u16 = 31;
pub const SAVED_REGISTER: u16 = 19;

/// A frame has room for the whole of every register on this CPU.
pub struct WideRegisters;

pub fn wide_bytes(_may_have_vectors: bool) -> u8 {
    0
}

impl WideRegisters {
    pub fn expect_result(&mut self, _may_be_stacked: bool) {}

    pub fn replace_result(&mut self, _stacked_results: usize) {}
}

/// Gives up the record and rebuilds the caller's registers. The record is another call's as soon as
/// it is free, so that comes last. Keeps x17.
macro_rules! leave_record {
    ($then:literal) => {
        concat!(
            ".cfi_remember_state
            ldr x10, [x29, #{next_free}]
            str x29, [x10]
            add x10, x29, #{is_free}
            ldr x30, [x29, #8]
            .cfi_restore x30
            ldr x19, [x29, #16]
            .cfi_restore x19
            ldr x29, [x29]
            .cfi_restore x29
            mov w11, #1
            stlrb w11, [x10]
            ",
            $then,
            "
            .cfi_restore_state"
        )
    };
}

/// The body of a site's IMP, which is entered with the site in x9. It takes no shortcut: the
/// functions in the module `$run` run every call's hooks.
#[rustfmt::skip]
macro_rules! hook_stub {
    ($run:ident, $Call:ty, $Site:ty, $Chain:ty, $deaths:ident, $next_free:expr, $is_fenced:path) => {
        std::arch::naked_asm!(
            ".p2align 6",
            ".cfi_startproc",
            ".cfi_personality {encoding}, {personality}",

            // Takes the thread's next record. One store marks it as taken and clears its flags.
            "mrs x10, tpidr_el0
            adrp x11, :gottprel:objrt_thread_word
            ldr x11, [x11, :gottprel_lo12:objrt_thread_word]
            ldr x10, [x10, x11]
            cbz x10, 2f
            ldr x10, [x10, #{thread_next_free}]
            add x11, x10, #{is_free}
            ldarb w12, [x11]
            cbnz w12, 3f
            2:
            b {no_record}
            3:
            str xzr, [x11]
            stp x29, x30, [x10]
            str x19, [x10, #16]
            mov x29, x10
            .cfi_escape 0x10, 29, 2, 0x8d, 0
            .cfi_escape 0x10, 19, 2, 0x8d, 16
            mov x19, x30
            .cfi_register x30, x19
            add x10, x29, #{frame}
            mov x11, sp",
            $crate::arch::arguments!("stp" "x10"),
            "str x9, [x29, #{site}]
            ldr x10, [x29, #{next_free}]
            add x11, x29, #{record_size}
            str x11, [x10]",

            // A method that runs in place may have made a tail call. Debuggers stop at two frames
            // that are alike, so this one then leads past the other, to their common caller.
            "adr x10, 5f
            cmp x10, x19
            b.ne 4f
            ldr x10, [x29]
            ldr x11, [x29, #16]
            add x12, x29, #{own_link}
            stp x10, x19, [x12]
            str x11, [x12, #16]
            ldp x11, x12, [x10]
            ldr x13, [x10, #16]
            mov x19, x12
            stp x11, x12, [x29]
            str x13, [x29, #16]",

            "4:
            sub x0, x29, #{link}
            adrp x10, {is_checked}
            ldrb w10, [x10, :lo12:{is_checked}]
            cbnz w10, 8f
            bl {begin}
            20:
            and w12, w0, #255
            cmp w12, #{returns}
            b.eq 6f
            ldr x17, [x29, #{imp}]
            add x10, x29, #{frame}",
            $crate::arch::arguments!("ldp" "x10"),
            "cmp w12, #{calls}
            b.ne 7f",

            // The method, in place. The marker is ARC's own, for a result that the caller takes over.
            "blr x17
            5:
            mov x29, x29
            add x10, x29, #{frame}",
            $crate::arch::results!("stp" "x10"),
            "sub x0, x29, #{link}
            adr x1, 5b
            bl {end}
            6:
            add x10, x29, #{frame}",
            $crate::arch::results!("ldp" "x10"),
            $crate::arch::leave_record!("ret"),

            // Valgrind and AddressSanitizer follow no link that is off the stack, so they are shown
            // a copy in an ordinary frame. Meanwhile x19 points at the real one.
            ".cfi_remember_state
            8:
            ldr x10, [x29]
            ldr x11, [x29, #16]
            stp x10, x19, [sp, #-32]!
            .cfi_def_cfa_offset 32
            str x11, [sp, #16]
            .cfi_offset x29, -32
            .cfi_offset x30, -24
            .cfi_offset x19, -16
            mov x19, x29
            mov x29, sp
            bl {begin}
            mov w10, #0
            b 9f
            .globl objrt_hook_framed_landing_pad
            .hidden objrt_hook_framed_landing_pad
            objrt_hook_framed_landing_pad:
            mov w10, #1
            9:
            mov x29, x19
            ldr x19, [sp, #8]
            add sp, sp, #32
            .cfi_restore_state
            cbz w10, 20b",

            // The landing pad. The exception goes on as if the caller itself had called the unwinder.
            ".globl objrt_hook_landing_pad
            .hidden objrt_hook_landing_pad
            objrt_hook_landing_pad:
            mov x1, x0
            sub x0, x29, #{link}
            bl {unwind}
            mov x17, x0
            mov x0, x1
            7:",
            $crate::arch::leave_record!("br x17"),
            ".cfi_endproc",

            encoding = const gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0,
            personality = sym $run::personality,
            no_record = sym $run::no_record_stub,
            is_checked = sym $run::IS_CHECKED,
            begin = sym $run::begin,
            end = sym $run::end,
            unwind = sym $run::unwind,
            calls = const $run::Next::Call as u8,
            returns = const $run::Next::Return as u8,
            thread_next_free = const $next_free,
            link = const std::mem::offset_of!($Call, link),
            record_size = const size_of::<$Call>(),
            is_free = const $crate::arch::from_link!($Call, is_free),
            imp = const $crate::arch::from_link!($Call, imp),
            site = const $crate::arch::from_link!($Call, site),
            next_free = const $crate::arch::from_link!($Call, next_free),
            frame = const $crate::arch::from_link!($Call, frame),
            own_link = const $crate::arch::from_link!($Call, own_link),
        )
    };
}

pub(crate) use {hook_stub, leave_record};

/// Calls `imp` from further down the stack, with the frame's registers and a copy of the `size`
/// bytes at its `stack`. Leaves the result in the frame, and gives the address that it returned to.
///
/// # Safety
/// The frame must hold a call of `imp`, and those bytes must be readable and a multiple of 16. The
/// caller must then take over a result that was autoreleased.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn call_from_copy(
    frame: *mut Frame,
    imp: Imp,
    size: usize,
    wide: *mut WideRegisters,
) -> usize {
    naked_asm!(
        ".p2align 4",
        ".cfi_startproc",
        enter!(),
        "str x0, [sp, #-16]!",
        // From the top down, so that a guard page is met and not stepped over.
        "cbz x2, 3f
        ldr x11, [x0, #200]
        add x12, x11, x2
        2:
        ldp x13, x14, [x12, #-16]!
        stp x13, x14, [sp, #-16]!
        cmp x12, x11
        b.hi 2b
        3:
        mov x9, x0
        mov x17, x1",
        arguments!("ldp" "x9"),
        "blr x17
        4:
        mov x29, x29
        ldur x9, [x29, #-16]",
        results!("stp" "x9"),
        "adr x0, 4b",
        leave!(),
        "ret",
        ".cfi_endproc",
    )
}
