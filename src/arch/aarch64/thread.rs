//! One thread-local word, reached without the call through a TLS descriptor that `thread_local!`
//! makes in a shared library.

use std::arch::{asm, global_asm};

global_asm!(
    ".pushsection .tbss, \"awT\", @nobits",
    ".p2align 3",
    ".globl objrt_thread_word",
    ".hidden objrt_thread_word",
    "objrt_thread_word: .zero 8",
    ".popsection",
);

#[inline]
pub fn thread_word() -> *const () {
    let word;
    // SAFETY: every thread has its own `objrt_thread_word`, and this only reads it.
    unsafe {
        asm!(
            "mrs {thread}, tpidr_el0",
            "adrp {word}, :gottprel:objrt_thread_word",
            "ldr {word}, [{word}, :gottprel_lo12:objrt_thread_word]",
            "ldr {word}, [{thread}, {word}]",
            thread = out(reg) _,
            word = out(reg) word,
            options(nostack, pure, readonly, preserves_flags),
        );
    }
    word
}

/// # Safety
/// `word` must be null or this thread's record, since `Thread::current` follows it.
pub unsafe fn set_thread_word(word: *const ()) {
    // SAFETY: every thread has its own `objrt_thread_word`, and this writes nothing else.
    unsafe {
        asm!(
            "mrs {thread}, tpidr_el0",
            "adrp {offset}, :gottprel:objrt_thread_word",
            "ldr {offset}, [{offset}, :gottprel_lo12:objrt_thread_word]",
            "str {word}, [{thread}, {offset}]",
            thread = out(reg) _,
            offset = out(reg) _,
            word = in(reg) word,
            options(nostack, preserves_flags),
        );
    }
}
