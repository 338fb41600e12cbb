//! What the runtime keeps for each thread.
//!
//! A thread gets a record when it first needs one, and gives it up as it exits. Records are reused
//! but never freed, so the list of them can be walked without a lock.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicUsize, fence};
use std::{iter, ptr};

use super::hazard::Slots;
use crate::{arch, seam};

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
#[derive(Default)]
pub struct Thread {
    next: AtomicPtr<Thread>,
    is_taken: AtomicBool,
    is_lost: AtomicBool,
    /// How many of the runtime's locks the thread holds or waits for.
    pub(super) lock_depth: AtomicU32,
    pub(super) hazards: Slots,
    pub(super) last_error: RefCell<Option<Cow<'static, CStr>>>,
    pub(super) stack: Cell<Option<(usize, usize)>>,
    pub locals: seam::ThreadLocals,
}

// SAFETY: other threads touch only the atomic fields.
unsafe impl Sync for Thread {}

static FIRST: AtomicPtr<Thread> = AtomicPtr::new(ptr::null_mut());
static TAKEN: AtomicUsize = AtomicUsize::new(0);
static EXIT_KEY: AtomicU32 = AtomicU32::new(0);

impl PartialEq for Thread {
    fn eq(&self, other: &Thread) -> bool {
        ptr::eq(self, other)
    }
}

impl Thread {
    /// Makes each thread give up its record as it exits. Must run before any thread has one.
    pub fn watch_exits() {
        // SAFETY: the key is written before any thread reads it.
        if unsafe { libc::pthread_key_create(EXIT_KEY.as_ptr(), Some(Thread::exit)) } != 0 {
            super::fatal("no thread-specific key is left");
        }
    }

    #[inline(always)]
    pub fn current() -> &'static Thread {
        // SAFETY: the word is null or this thread's record.
        unsafe { arch::thread_word().cast::<Thread>().as_ref() }.unwrap_or_else(Thread::adopt)
    }

    pub fn id(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// Whether the thread existed only before a fork, and so does not run in this process.
    pub fn was_lost_in_fork(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    /// How many threads have a record.
    pub(super) fn count() -> usize {
        TAKEN.load(SeqCst)
    }

    pub(super) fn all() -> impl Iterator<Item = &'static Thread> {
        // SAFETY: records are never freed.
        let follow = |link: &AtomicPtr<Thread>| unsafe { link.load(Acquire).as_ref() };
        iter::successors(follow(&FIRST), move |thread| follow(&thread.next))
    }

    #[cold]
    #[inline(never)]
    fn adopt() -> &'static Thread {
        let try_take = |thread: &&Thread| !thread.is_taken.swap(true, Acquire);
        let thread = Thread::all().find(try_take).unwrap_or_else(Thread::append);
        TAKEN.fetch_add(1, SeqCst);
        // A heavy fence that did not count this thread is ordered before all that it does.
        fence(SeqCst);
        // SAFETY: this thread has just taken the record.
        unsafe { arch::set_thread_word(ptr::from_ref(thread).cast()) };
        // SAFETY: start-up made the key.
        unsafe { libc::pthread_setspecific(EXIT_KEY.load(Relaxed), ptr::from_ref(thread).cast()) };
        thread
    }

    fn append() -> &'static Thread {
        let thread: &Thread = Box::leak(Box::default());
        thread.is_taken.store(true, Relaxed);
        let _ = FIRST.fetch_update(AcqRel, Acquire, |first| {
            thread.next.store(first, Relaxed);
            Some(ptr::from_ref(thread).cast_mut())
        });
        thread
    }

    extern "C" fn exit(_: *mut c_void) {
        let thread = Thread::current();
        thread.locals.thread_exiting();
        thread.last_error.take();
        thread.stack.take();
        // SAFETY: null means that the thread has no record.
        unsafe { arch::set_thread_word(ptr::null()) };
        TAKEN.fetch_sub(1, SeqCst);
        thread.is_taken.store(false, Release);
    }

    /// In the child of a fork: the other threads are gone. Their records may be half written, so
    /// they stay taken.
    ///
    /// # Safety
    /// `self` must be the record of the only thread in the process.
    pub(super) unsafe fn forget_others(&self) {
        for other in Thread::all().filter(|other| other.id() != self.id()) {
            other.is_lost.store(true, Relaxed);
            other.lock_depth.store(0, Relaxed);
            // SAFETY: the thread that made those announcements does not exist in this process.
            unsafe { other.hazards.abandon() };
        }
        TAKEN.store(1, SeqCst);
    }
}
