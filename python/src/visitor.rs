//! A thread that Python did not start, for as long as it runs Python.
//!
//! Python makes such a thread's state without the GIL. It guards that neither against a fork, whose
//! child then finds the list of states locked, nor against its own end. Nor can it be cancelled: a
//! thread that is cancelled as it waits for the GIL leaves that locked.

use std::ffi::c_int;
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pyo3::ffi::{self, PyGILState_STATE, PyInterpreterState};
use pyo3::prelude::*;

use crate::thread::{self, Thread};

unsafe extern "C" {
    /// It is in the stable ABI, though not in the limited API.
    fn PyThreadState_DeleteCurrent();
}

static INTERPRETER: AtomicPtr<PyInterpreterState> = AtomicPtr::new(ptr::null_mut());
/// The threads that are making a state, and those that have one.
static ARRIVING: AtomicUsize = AtomicUsize::new(0);
static PRESENT: AtomicUsize = AtomicUsize::new(0);
/// The forks that have begun.
static FORKS: AtomicUsize = AtomicUsize::new(0);
static IS_CLOSED: AtomicBool = AtomicBool::new(false);

const NAP: Duration = Duration::from_micros(50);
/// How long the interpreter's end waits for a visitor, which may never mean to leave.
const PATIENCE: Duration = Duration::from_millis(250);

pub fn admit(_: Python) {
    // SAFETY: the thread is attached.
    INTERPRETER.store(unsafe { ffi::PyInterpreterState_Get() }, Relaxed);
}

#[inline(always)]
pub fn has_state() -> bool {
    // SAFETY: any thread may ask.
    !unsafe { ffi::PyGILState_GetThisThreadState() }.is_null()
}

/// Null if the interpreter is ending.
fn new_state() -> *mut ffi::PyThreadState {
    ARRIVING.fetch_add(1, SeqCst);
    while FORKS.load(SeqCst) != 0 {
        ARRIVING.fetch_sub(1, SeqCst);
        sleep(NAP);
        ARRIVING.fetch_add(1, SeqCst);
    }
    let mut state = ptr::null_mut();
    if !IS_CLOSED.load(SeqCst) {
        // SAFETY: the interpreter does not begin to end while a thread is arriving.
        state = unsafe { ffi::PyThreadState_New(INTERPRETER.load(Relaxed)) };
        PRESENT.fetch_add(usize::from(!state.is_null()), SeqCst);
    }
    ARRIVING.fetch_sub(1, SeqCst);
    state
}

/// A thread's hold on the GIL, which is right whatever the thread is and whatever it held.
pub struct Visit {
    /// Nothing if the thread had no state.
    gil: Option<PyGILState_STATE>,
    cancel_state: c_int,
    outer_cancel_state: Option<c_int>,
}

impl Visit {
    /// Nothing if the interpreter is ending.
    ///
    /// # Safety
    /// It must not have ended, and the thread must end its visits in order.
    #[inline(never)]
    pub unsafe fn begin(thread: &Thread) -> Option<Visit> {
        let (cancel_state, mut gil) = (thread::put_off_cancellation(), None);
        if has_state() {
            // SAFETY: the interpreter is running.
            gil = Some(unsafe { ffi::PyGILState_Ensure() });
        } else {
            thread.has_visited.set(true);
            let state = new_state();
            if state.is_null() {
                thread::set_cancel_state(cancel_state);
                return None;
            }
            thread.owns_state.set(true);
            // SAFETY: the state is this thread's.
            unsafe { ffi::PyEval_RestoreThread(state) };
        }
        let outer_cancel_state = thread.cancel_state.replace(Some(cancel_state));
        Some(Visit { gil, cancel_state, outer_cancel_state })
    }

    pub fn had_gil(&self) -> bool {
        self.gil == Some(PyGILState_STATE::PyGILState_LOCKED)
    }

    #[inline(never)]
    pub fn end(self, thread: &Thread) {
        // SAFETY: the thread has the GIL from `begin`.
        unsafe {
            match self.gil {
                Some(gil) => ffi::PyGILState_Release(gil),
                None if thread.owns_state.take() => {
                    ffi::PyThreadState_Clear(ffi::PyThreadState_Get());
                    PyThreadState_DeleteCurrent();
                    PRESENT.fetch_sub(1, SeqCst);
                }
                None => _ = ffi::PyEval_SaveThread(),
            }
        }
        thread.cancel_state.set(self.outer_cancel_state);
        thread::set_cancel_state(self.cancel_state);
    }
}

fn await_arrivals(py: Python) {
    while ARRIVING.load(SeqCst) != 0 {
        // Under tracemalloc, making a state takes the GIL.
        py.detach(|| sleep(NAP));
    }
}

#[pyfunction]
pub fn before_fork(py: Python) {
    FORKS.fetch_add(1, SeqCst);
    await_arrivals(py);
}

#[pyfunction]
pub fn after_fork_in_parent() {
    // A fork may have begun before the package was imported.
    _ = FORKS.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1));
}

#[pyfunction]
pub fn after_fork_in_child() {
    [&FORKS, &ARRIVING, &PRESENT].into_iter().for_each(|count| count.store(0, SeqCst));
    // This is now the only state. Python 3.11 aborts if it must make a first one again.
    thread::current().owns_state.set(false);
}

/// Turns new visitors away, and lets the present ones finish. Python stops a thread that it finds
/// inside for good, with whatever locks that has.
#[pyfunction]
pub fn close_to_visitors(py: Python) {
    IS_CLOSED.store(true, SeqCst);
    await_arrivals(py);
    let start = Instant::now();
    while PRESENT.load(SeqCst) != 0 && start.elapsed() < PATIENCE {
        py.detach(|| sleep(NAP));
    }
}
