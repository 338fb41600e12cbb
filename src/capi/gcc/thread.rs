//! Threads.

use std::ffi::{c_int, c_void};
use std::ptr;

use super::mutex::status;
use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::gcc::thread;

/// A `pthread_t`.
pub type objc_thread_t = *mut c_void;

/// Called in the first thread that `objc_thread_detach` starts, before its message.
pub type objc_thread_callback = Option<unsafe extern "C-unwind" fn()>;

/// Makes the runtime ready, which it is anyway once it has been loaded. Returns zero.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn __objc_init_thread_system() -> c_int {
    crate::startup::start();
    0
}

/// Sends a message with one argument in a new, detached thread. Returns NULL if it cannot.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_detach(
    sel: SEL,
    receiver: id,
    argument: id,
) -> objc_thread_t {
    let start = || thread::detach((given(receiver, "receiver")?, selector(sel)?, argument));
    ptr::with_exposed_provenance_mut(answer(start))
}

/// Installs the callback that runs in the first thread that `objc_thread_detach` starts, and
/// returns the old one. NULL removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_set_thread_callback(
    callback: objc_thread_callback,
) -> objc_thread_callback {
    thread::set_callback(callback)
}

/// Says that the program has started a thread without `objc_thread_detach`, so the callback of
/// `objc_set_thread_callback` will not run.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_add() {
    thread::become_multithreaded();
}

/// Says that a thread which called `objc_thread_add` is ending. The runtime notices that by itself,
/// so it has no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_remove() {}

/// Ends this thread.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_exit() -> c_int {
    thread::exit()
}

/// The identifier of the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_id() -> objc_thread_t {
    ptr::with_exposed_provenance_mut(thread::id())
}

/// Lets other threads run.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_yield() {
    std::thread::yield_now()
}

/// This thread's priority under its scheduling policy.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_get_priority() -> c_int {
    status(thread::priority)
}

/// Sets this thread's priority to the nearest that its scheduling policy has, and returns zero.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_set_priority(priority: c_int) -> c_int {
    status(|| thread::set_priority(priority).map(|()| 0))
}

/// What this thread last gave to `objc_thread_set_data`, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_get_data() -> *mut c_void {
    thread::DATA.get()
}

/// Keeps a pointer for this thread, and returns zero.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_thread_set_data(value: *mut c_void) -> c_int {
    thread::DATA.set(value);
    0
}
