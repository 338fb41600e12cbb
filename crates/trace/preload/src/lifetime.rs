//! Which session the process is in, and when an ended one's memory can go.
//!
//! A started program has one session for good. An attached one ends while other threads run. The
//! runtime's callbacks *visit* the session, and its end waits for them. A hook's handler is too hot
//! for that, so every hook is counted until the runtime releases it, and the memory of ended sessions
//! goes when none is left.

use std::ffi::c_void;
use std::ops::Deref;
use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::time::Duration;
use std::{mem, ptr, thread};

use crate::signals::Blocked;
use crate::startup::Tracer;
use crate::tables;

static TRACER: AtomicPtr<Tracer> = AtomicPtr::new(ptr::null_mut());
static VISITS: AtomicUsize = AtomicUsize::new(0);
static HOOKS: AtomicUsize = AtomicUsize::new(0);

/// Only a handler, or the thread that ends the session, may use its shared memory without a visit.
#[inline(always)]
pub fn tracer() -> Option<&'static Tracer> {
    // SAFETY: a tracer is never freed.
    unsafe { TRACER.load(Acquire).as_ref() }
}

#[inline(always)]
pub fn is_current(tracer: &Tracer) -> bool {
    ptr::eq(TRACER.load(Acquire), tracer)
}

pub fn begin(tracer: Tracer) -> &'static Tracer {
    let tracer = Box::leak(Box::new(tracer));
    TRACER.store(tracer, SeqCst);
    tracer
}

/// Keeps the session from ending.
pub struct Visit(pub &'static Tracer);

#[inline]
pub fn visit() -> Option<Visit> {
    let tracer = tracer()?;
    if !tracer.settings.is_attached {
        return Some(Visit(tracer));
    }
    VISITS.fetch_add(1, SeqCst);
    let visit = Visit(tracer);
    ptr::eq(TRACER.load(SeqCst), tracer).then_some(visit)
}

impl Deref for Visit {
    type Target = Tracer;

    fn deref(&self) -> &Tracer {
        self.0
    }
}

impl Drop for Visit {
    #[inline]
    fn drop(&mut self) {
        if self.settings.is_attached {
            // A thread may have forked during its visit.
            let _ = VISITS.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1));
        }
    }
}

/// For the child of a fork.
pub fn forget_other_threads() {
    VISITS.store(0, SeqCst);
}

/// `undo` runs once no callback can add to what it undoes.
pub fn end(tracer: &'static Tracer, undo: impl FnOnce()) {
    count_hook();
    TRACER.store(ptr::null_mut(), SeqCst);
    while VISITS.load(SeqCst) != 0 {
        thread::sleep(Duration::from_micros(100));
    }
    undo();
    tables::lock_for_calls(&Blocked::new()).ended.push(tracer);
    release_hook(ptr::null_mut());
}

/// Comes before a hook is installed.
pub fn count_hook() {
    HOOKS.fetch_add(1, SeqCst);
}

/// Comes when a hook has gone and no call is in it, or could not be installed.
pub extern "C-unwind" fn release_hook(_: *mut c_void) {
    if HOOKS.fetch_sub(1, SeqCst) != 1 {
        return;
    }
    let blocked = Blocked::new();
    let tables = &mut *tables::lock_for_calls(&blocked);
    if HOOKS.load(SeqCst) == 0 {
        // SAFETY: these sessions are not current, have no visits, and no handler is running.
        mem::take(&mut tables.ended).iter().for_each(|tracer| unsafe { tracer.session.unmap() });
    }
}
