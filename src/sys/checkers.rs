//! What valgrind and the sanitizers need of memory that is neither the stack nor `malloc`'s.

use std::env;
use std::ffi::c_void;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::read_mostly;

// A weak reference, which is null in a program with no AddressSanitizer or LeakSanitizer.
std::arch::global_asm!(
    ".pushsection .data.rel.ro, \"aw\"",
    ".p2align 3",
    ".globl objrt_lsan",
    ".hidden objrt_lsan",
    ".weak __lsan_register_root_region",
    "objrt_lsan: .quad __lsan_register_root_region",
    ".popsection",
);

unsafe extern "C" {
    safe static objrt_lsan: Option<extern "C" fn(*const c_void, usize)>;
}

/// Has LeakSanitizer look for pointers there, as valgrind does anyway.
pub(super) fn add_roots(start: *const c_void, size: usize) {
    if let Some(register) = objrt_lsan {
        register(start, size);
    }
}

pub fn is_sanitized() -> bool {
    objrt_lsan.is_some()
}

read_mostly! {
    pub static IS_PRESENT: AtomicBool = AtomicBool::new(false);
}

pub fn detect() {
    let is_valgrind = env::var("LD_PRELOAD").is_ok_and(|it| it.contains("vgpreload_core"));
    IS_PRESENT.store(is_valgrind || is_sanitized(), Relaxed);
}

/// Whether a tool is present whose backtraces end at a frame that is not on the stack.
#[inline]
pub fn walk_only_the_stack() -> bool {
    IS_PRESENT.load(Relaxed)
}
