//! What the tracer keeps for each thread. A thread that ends leaves its state to a later one, so
//! memory grows only with the number of threads that run at once.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::call::Calls;
use crate::signals::Blocked;
use crate::startup::tracer;
use crate::{lifetime, tables, thread_word};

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

/// The state of a thread that has ended.
pub struct Spare(&'static Calls);

// SAFETY: no thread uses the state until one has taken it out of the table.
unsafe impl Send for Spare {}

/// What the thread's word holds inside `untraced`.
const UNTRACED: *const () = ptr::without_provenance(1);

static EXIT_KEY: AtomicU32 = AtomicU32::new(0);

/// Comes after `tables::watch_forks`, so that a child finds the tables unlocked.
pub fn watch_exits_and_forks() {
    /// The parent goes on using its counters, so the child starts afresh.
    extern "C" fn in_child() {
        let blocked = Blocked::new();
        set_current(None);
        tables::lock_for_calls(&blocked).spares.clear();
    }
    // SAFETY: the key is written before any hook can read it, and this library is never unloaded.
    unsafe {
        libc::pthread_key_create(EXIT_KEY.as_ptr(), Some(thread_ending));
        libc::pthread_atfork(None, None, Some(in_child));
    }
}

/// Nothing until the thread's first traced call of this session.
#[inline(always)]
pub fn existing() -> Option<&'static Calls> {
    let word = thread_word::get();
    // SAFETY: any other word is a state, and none is ever freed.
    let calls = (word > UNTRACED).then(|| unsafe { &*word.cast::<Calls>() })?;
    lifetime::is_current(calls.tracer).then_some(calls)
}

fn set_current(calls: Option<&'static Calls>) {
    // SAFETY: the word is given null or a state.
    unsafe { thread_word::set(calls.map_or(ptr::null(), ptr::from_ref).cast()) };
}

#[inline(always)]
pub fn current() -> Option<&'static Calls> {
    existing().or_else(adopt)
}

#[cold]
fn adopt() -> Option<&'static Calls> {
    let (tracer, blocked) = (tracer()?, Blocked::new());
    // A signal handler may have come first.
    if thread_word::get() == UNTRACED || existing().is_some() {
        return existing();
    }
    tracer.session.seen.call.store(true, Relaxed);
    let calls = match tables::lock_for_calls(&blocked).spares.pop() {
        Some(Spare(calls)) if ptr::eq(calls.tracer, tracer) => calls,
        _ => Box::leak(Box::new(Calls::new(tracer))),
    };
    calls.change_thread();
    set_current(Some(calls));
    // SAFETY: the key was made at the start. glibc needs no memory for its first 32 keys.
    unsafe { libc::pthread_setspecific(EXIT_KEY.load(Relaxed), ptr::from_ref(calls).cast()) };
    Some(calls)
}

extern "C" fn thread_ending(_: *mut c_void) {
    let blocked = Blocked::new();
    if let Some(visit) = lifetime::visit()
        && let Some(calls) = existing().filter(|calls| ptr::eq(calls.tracer, visit.0))
    {
        calls.abandon_all();
        set_current(None);
        tables::lock_for_calls(&blocked).spares.push(Spare(calls));
    }
}

/// Runs `work`, which is the tracer's own, with its calls not shown.
pub fn untraced(work: impl FnOnce()) {
    let (_blocked, calls) = (Blocked::new(), thread_word::get());
    // SAFETY: the word gets back what it had.
    unsafe {
        thread_word::set(UNTRACED);
        work();
        thread_word::set(calls);
    }
}
