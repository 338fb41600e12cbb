//! Tells ThreadSanitizer, in a program that has it, of the orderings that the runtime promises. It
//! cannot see them, since the runtime is not compiled with it and uses no POSIX lock.

use std::ptr;

type Annotation = Option<extern "C" fn(*const ())>;

#[repr(C)]
struct Annotations {
    acquire: Annotation,
    release: Annotation,
}

// Weak references, which are null in any other program.
std::arch::global_asm!(
    ".pushsection .data.rel.ro, \"aw\"",
    ".p2align 3",
    ".globl objrt_tsan",
    ".hidden objrt_tsan",
    ".weak __tsan_acquire, __tsan_release",
    "objrt_tsan: .quad __tsan_acquire, __tsan_release",
    ".popsection",
);

unsafe extern "C" {
    safe static objrt_tsan: Annotations;
}

#[inline]
pub fn is_present() -> bool {
    objrt_tsan.release.is_some()
}

/// What this thread does next comes after every earlier [`release`] of `lock`.
#[inline]
pub fn acquire<T>(lock: &T) {
    if let Some(annotation) = objrt_tsan.acquire {
        annotate(ptr::from_ref(lock).cast(), annotation);
    }
}

/// What this thread has done comes before any later [`acquire`] of `lock`.
#[inline]
pub fn release<T>(lock: &T) {
    if let Some(annotation) = objrt_tsan.release {
        annotate(ptr::from_ref(lock).cast(), annotation);
    }
}

#[cold]
#[inline(never)]
fn annotate(lock: *const (), annotation: extern "C" fn(*const ())) {
    annotation(lock);
}
