//! What the tracer keeps for each thread. A thread that ends leaves its state to a later one, so
//! memory grows only with the number of threads that run at once.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU32, compiler_fence};

use crate::call::Calls;
use crate::startup::Tracer;
use crate::tables;

/// Restores `errno` when it is dropped.
pub struct SavedErrno(c_int);

impl SavedErrno {
    pub fn new() -> SavedErrno {
        // SAFETY: every thread has an `errno`.
        SavedErrno(unsafe { *libc::__errno_location() })
    }
}

impl Drop for SavedErrno {
    fn drop(&mut self) {
        // SAFETY: every thread has an `errno`, which only that thread writes.
        unsafe { *libc::__errno_location() = self.0 };
    }
}

struct Local {
    calls: Cell<*mut Calls>,
    /// Set inside the tracer, where a signal handler's messages must leave the state alone.
    is_busy: Cell<bool>,
}

// It has no destructor, since messages are sent until a thread's very end.
thread_local!(static LOCAL: Local = const {
    Local { calls: Cell::new(ptr::null_mut()), is_busy: Cell::new(false) }
});

static EXIT_KEY: AtomicU32 = AtomicU32::new(0);
static SPARES: [AtomicPtr<Calls>; 1024] = [const { AtomicPtr::new(ptr::null_mut()) }; 1024];

pub fn watch_exits_and_forks() {
    /// The parent goes on using its counters, so the child starts afresh.
    extern "C" fn in_child() {
        LOCAL.with(|local| local.calls.set(ptr::null_mut()));
        SPARES.iter().for_each(|spare| spare.store(ptr::null_mut(), Relaxed));
    }
    // SAFETY: the key is written before any hook can read it, and this library is never unloaded.
    unsafe {
        libc::pthread_key_create(EXIT_KEY.as_ptr(), Some(thread_ending));
        libc::pthread_atfork(None, None, Some(in_child));
    }
}

extern "C" fn thread_ending(_: *mut c_void) {
    let calls = LOCAL.with(|local| local.calls.replace(ptr::null_mut()));
    // SAFETY: the state was this thread's alone.
    let Some(state) = (unsafe { calls.as_mut() }) else { return };
    state.abandon_all();
    let keeps = |spare: &AtomicPtr<_>| {
        spare.compare_exchange(ptr::null_mut(), calls, AcqRel, Acquire).is_ok()
    };
    if !SPARES.iter().any(keeps) {
        tables::lock().kept.remove(&calls.addr());
        // SAFETY: `adopt` made the box, and nothing else has it.
        drop(unsafe { Box::from_raw(calls) });
    }
}

#[cold]
fn adopt(tracer: &'static Tracer) -> *mut Calls {
    let _errno = SavedErrno::new();
    tracer.session.seen.call.store(true, Relaxed);
    let filled = SPARES.iter().filter(|spare| !spare.load(Relaxed).is_null());
    let spare = filled.map(|spare| spare.swap(ptr::null_mut(), AcqRel)).find(|s| !s.is_null());
    let calls = spare.unwrap_or_else(|| {
        let new = Box::into_raw(Box::new(Calls::new(tracer)));
        tables::lock().kept.insert(new.addr());
        new
    });
    // SAFETY: the state is now this thread's alone, and the key was made at the start.
    unsafe {
        (*calls).change_thread();
        libc::pthread_setspecific(EXIT_KEY.load(Relaxed), calls.cast());
    }
    calls
}

/// Does nothing if the thread was interrupted inside the tracer.
#[inline(always)]
pub fn with_calls<T>(tracer: &'static Tracer, work: impl FnOnce(&mut Calls) -> T) -> Option<T> {
    // SAFETY: `LOCAL` has no destructor, so it lasts as long as the thread.
    let local = unsafe { &*LOCAL.with(ptr::from_ref) };
    if local.is_busy.replace(true) {
        return None;
    }
    compiler_fence(SeqCst);
    if local.calls.get().is_null() {
        local.calls.set(adopt(tracer));
    }
    // SAFETY: the state is this thread's, and the flag keeps it from being borrowed twice.
    let result = work(unsafe { &mut *local.calls.get() });
    compiler_fence(SeqCst);
    local.is_busy.set(false);
    Some(result)
}

/// Runs `work` with the thread's calls untraced, unless the thread is inside the tracer already.
pub fn untraced(work: impl FnOnce()) {
    if !LOCAL.with(|local| local.is_busy.replace(true)) {
        work();
        LOCAL.with(|local| local.is_busy.set(false));
    }
}
