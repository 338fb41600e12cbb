//! The stubs between registers and a [`Frame`]: those that save a call and hand it to Rust, and
//! those that make a call from a frame. All have unwind tables, since any callee may throw, and
//! all link a frame record, for profilers that follow x29.

use std::arch::naked_asm;

use super::Frame;
use crate::abi::Imp;
use crate::arch::Returning;
use crate::seam;

/// Moves pairs of registers to (`stp`) or from (`ldp`) the frame at `$frame`.
macro_rules! pairs {
    ($move:literal $frame:literal, $($pair:literal $offset:literal),+) => {
        concat!($($move, " ", $pair, ", [", $frame, ", #", $offset, "]\n"),+)
    };
}

/// The argument registers. x11 stands for the address of the stack arguments.
macro_rules! arguments {
    ($move:literal $frame:literal) => {
        concat!(
            $crate::arch::pairs!($move $frame, "q0, q1" 0, "q2, q3" 32, "q4, q5" 64, "q6, q7" 96),
            $crate::arch::pairs!($move $frame, "x0, x1" 128, "x2, x3" 144, "x4, x5" 160, "x6, x7" 176),
            $crate::arch::pairs!($move $frame, "x8, x11" 192),
        )
    };
}

macro_rules! results {
    ($move:literal $frame:literal) => {
        $crate::arch::pairs!($move $frame, "x0, x1" 208, "q0, q1" 224, "q2, q3" 256)
    };
}

macro_rules! enter {
    () => {
        "stp x29, x30, [sp, #-16]!
        .cfi_def_cfa_offset 16
        .cfi_offset x29, -16
        .cfi_offset x30, -8
        mov x29, sp
        .cfi_def_cfa_register x29"
    };
}

macro_rules! leave {
    () => {
        "mov sp, x29
        ldp x29, x30, [sp], #16
        .cfi_def_cfa sp, 0
        .cfi_restore x29
        .cfi_restore x30"
    };
}

pub(crate) use {arguments, enter, leave, pairs, results};

/// Saves the call in a frame, runs `$handler(frame, x9, Returning::Registers)`, and obeys the
/// `Exit` that it gives. On this CPU a result never displaces an argument, and there is no register
/// stack.
macro_rules! frame_stub {
    ($handler:path) => {
        naked_asm!(
            ".p2align 4",
            ".cfi_startproc",
            "mov x11, sp",
            enter!(),
            "sub sp, sp, #288",
            arguments!("stp" "sp"),
            "mov x0, sp",
            "mov x1, x9",
            "mov x2, #{returning}",
            "bl {handler}",
            "cbnz x0, 2f",
            results!("ldp" "sp"),
            ".cfi_remember_state",
            leave!(),
            "ret",
            ".cfi_restore_state",
            "2:",
            "mov x17, x0",
            "mov x9, x1",
            arguments!("ldp" "sp"),
            leave!(),
            "br x17",
            ".cfi_endproc",
            handler = sym $handler,
            returning = const Returning::Registers as usize,
        )
    };
}

/// Learns what the stubs need to know of this CPU, which is nothing.
pub fn detect_features() {}

/// A send missed the cache of the class in x9.
///
/// # Safety
/// Only a send may jump here, with the message's arguments still in place.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn miss_stub() {
    frame_stub!(seam::cache_missed)
}

/// A message is to be forwarded.
///
/// # Safety
/// The argument registers and the stack must hold a message.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn forward_stub() {
    frame_stub!(seam::forward_message)
}

/// A trampoline that several layers share has been called, and its entrance is in x9.
///
/// # Safety
/// The arguments must be those of the IMP that the entrance remembers.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn shared_entrance_stub() {
    frame_stub!(seam::enter_shared)
}

/// A hooked call has found that its thread's next record is not free. Its site is in x9.
///
/// # Safety
/// Only `hook_stub` may jump here, with the call's arguments still in place.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn no_record_stub() {
    frame_stub!(seam::find_free_record)
}

/// A trampoline has been called whose context, in x9, starts with a `FrameHandler`.
///
/// # Safety
/// The arguments must be those that the handler expects.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn handler_stub() {
    frame_stub!(crate::arch::exit::run_frame_handler)
}

/// Calls the IMP in x1 with the frame in x0, once `$push_arguments` has run.
macro_rules! call_from_frame {
    ($push_arguments:literal) => {
        naked_asm!(
            ".p2align 4",
            ".cfi_startproc",
            enter!(),
            "str x0, [sp, #-16]!",
            $push_arguments,
            "mov x9, x0",
            "mov x17, x1",
            arguments!("ldp" "x9"),
            "blr x17",
            "ldur x9, [x29, #-16]",
            results!("stp" "x9"),
            leave!(),
            "ret",
            ".cfi_endproc",
        )
    };
}

/// Calls `imp` with the frame's registers, and saves its result there.
///
/// # Safety
/// `frame` must hold the arguments of `imp`, which takes none on the stack.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn call_with_registers(frame: *mut Frame, imp: Imp) {
    call_from_frame!("")
}

// A result in x0 needs nothing else.
pub use call_with_registers as call_for_integer;

/// Like [`call_with_registers`], with a copy of `stack_size` bytes of stack arguments (a multiple
/// of 16).
///
/// # Safety
/// `frame` must hold the arguments of `imp`, with `stack_size` readable bytes at its `stack`.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn call_with_stack(
    frame: *mut Frame,
    imp: Imp,
    stack_size: usize,
    stacked_results: usize,
) {
    // From the top down, so that a guard page is met and not stepped over.
    call_from_frame!(
        "cbz x2, 3f
        ldr x11, [x0, #200]
        add x12, x11, x2
    2:  ldp x13, x14, [x12, #-16]!
        stp x13, x14, [sp, #-16]!
        cmp x12, x11
        b.hi 2b
    3:"
    )
}
