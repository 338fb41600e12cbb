//! One thread-local word. In a shared library `thread_local!` calls into the dynamic linker, which
//! is slower, and allocates after a `dlopen`.

use std::arch::{asm, global_asm};

global_asm!(
    ".pushsection .tbss, \"awT\", @nobits",
    ".p2align 3",
    ".globl objrt_trace_word",
    ".hidden objrt_trace_word",
    "objrt_trace_word: .zero 8",
    ".popsection",
);

#[inline(always)]
fn address() -> *mut *const () {
    let address;
    // SAFETY: this adds the word's offset to the thread pointer, and writes no memory.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov {0}, fs:[0]",
            "add {0}, [rip + objrt_trace_word@GOTTPOFF]",
            out(reg) address,
            options(nostack, readonly),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "mrs {thread}, tpidr_el0",
            "adrp {0}, :gottprel:objrt_trace_word",
            "ldr {0}, [{0}, :gottprel_lo12:objrt_trace_word]",
            "add {0}, {0}, {thread}",
            out(reg) address,
            thread = out(reg) _,
            options(nostack, readonly),
        );
    }
    address
}

#[inline(always)]
pub fn get() -> *const () {
    // SAFETY: every thread has its own word.
    unsafe { address().read() }
}

/// # Safety
/// `word` must be what `thread::existing` expects, since that follows it.
pub unsafe fn set(word: *const ()) {
    // SAFETY: every thread has its own word.
    unsafe { address().write(word) }
}
