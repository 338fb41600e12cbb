//! What this module's frames do when a thread's exit comes out of Python's.
//!
//! Any call of Python's may run Python code, and Rust aborts if such a call is unwound. So this takes
//! the place of Rust's personality routine, for every frame of the module at once.
//!
//! That rests on LLVM, which puts the routine's address in one writable word of each library, on
//! both CPUs. If a compiler stops making the word, the import fails for an undefined symbol.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use crate::thread::{self, Caller};
use crate::{interpreter, reentry};

type Personality = unsafe extern "C" fn(c_int, c_int, u64, *mut c_void, *mut c_void) -> c_int;

const FORCED: c_int = 8;
const CONTINUE_UNWIND: c_int = 8;

unsafe extern "C" {
    /// The word from which the module's unwind tables take their personality routine.
    #[link_name = "DW.ref.rust_eh_personality"]
    static mut PERSONALITY: Personality;
}

static RUSTS: OnceLock<Personality> = OnceLock::new();

/// Gives whether the frame can be cleaned up.
fn meet_exit() -> bool {
    let thread = thread::current();
    let caller = thread.caller.get();
    let has_left = thread.has_visited.get() && caller == Caller::Program;
    // Before 3.14, Python ends a daemon thread by unwinding it. Later ones make it sleep.
    if !interpreter::is_running() && !has_left {
        loop {
            // SAFETY: the call only waits.
            unsafe { libc::pause() };
        }
    }
    // The thread ends as it would with no Objective-C, and leaks what its frames own.
    if matches!(caller, Caller::Python | Caller::Unwound) {
        thread.caller.set(Caller::Unwound);
        reentry::forget_all();
        return false;
    }
    true
}

unsafe extern "C" fn personality(
    version: c_int,
    actions: c_int,
    class: u64,
    exception: *mut c_void,
    context: *mut c_void,
) -> c_int {
    if actions & FORCED != 0 && !meet_exit() {
        return CONTINUE_UNWIND;
    }
    // SAFETY: the unwinder has called this in its place.
    unsafe { RUSTS.wait()(version, actions, class, exception, context) }
}

/// # Safety
/// No other thread may be unwinding the module's code.
pub unsafe fn take_over() {
    // SAFETY: nothing is reading the word.
    unsafe {
        RUSTS.get_or_init(|| PERSONALITY);
        PERSONALITY = personality;
    }
}
