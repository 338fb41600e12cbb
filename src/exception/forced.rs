//! Lets a thread end inside the runtime, in a program that is linked with a libunwind.
//!
//! glibc ends a thread with libgcc's unwinder, whichever one the program has, and a personality
//! routine that passes libgcc's context to a libunwind crashes. So in such a program the runtime's
//! frames let that unwind go by. Its hooked calls are then ended as the thread exits.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use super::rival_unwinder::is_in_libunwind;
use super::unwinder::*;

unsafe extern "C" {
    /// The word from which the unwind tables of Rust code take their personality routine.
    #[link_name = "DW.ref.rust_eh_personality"]
    static mut RUST_PERSONALITY: Personality;
}

/// Set only in such a program.
static REPLACED: OnceLock<Personality> = OnceLock::new();

/// Whether a personality routine must leave the context alone.
pub fn is_foreign(actions: Actions) -> bool {
    actions.contains(Actions::FORCED) && REPLACED.get().is_some()
}

/// # Safety
/// No other thread may be unwinding the library's code.
pub unsafe fn guard_against_libunwind() {
    if is_in_libunwind(_Unwind_Resume as *const c_void) {
        // SAFETY: nothing is reading the word.
        unsafe {
            REPLACED.get_or_init(|| RUST_PERSONALITY);
            RUST_PERSONALITY = guarded_personality;
        }
    }
}

unsafe extern "C-unwind" fn guarded_personality(
    version: c_int,
    actions: Actions,
    class: u64,
    exception: Exception,
    context: Context,
) -> Reason {
    match REPLACED.get() {
        // SAFETY: the unwinder has called this in its place.
        Some(replaced) if !is_foreign(actions) => unsafe {
            replaced(version, actions, class, exception, context)
        },
        _ => CONTINUE_UNWIND,
    }
}
