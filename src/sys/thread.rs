//! What the runtime keeps for each thread.
//!
//! A thread gets a record when it first needs one, and gives it up as it exits. Records are reused
//! but never freed, so they can be walked without a lock. A walk passes over idle records 64 at a
//! time, so a burst of threads does not slow it for good. Taking one needs no `malloc`, since a
//! thread's first hooked call may be in a signal handler.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, fence};
use std::{iter, ptr};

use super::KeptErrno;
use super::error::LastError;
use super::hazard::{Slot, Slots};
use super::pages::{self, Contents};
use crate::{arch, seam};

/// Aligned so that no two threads write to one cache line.
#[repr(C, align(128))]
#[derive(Default)]
pub struct Thread {
    pub(super) hazards: Slots<16>,
    /// The record's shelf, and its bit in that shelf's masks.
    place: Option<(&'static Shelf, u64)>,
    is_lost: AtomicBool,
    /// How many of the runtime's locks the thread holds or waits for.
    pub(super) lock_depth: AtomicU32,
    pub(super) last_error: RefCell<LastError>,
    pub(super) stack: Cell<Option<(usize, usize)>>,
    pub locals: seam::ThreadLocals,
}

// SAFETY: other threads touch only the atomic fields.
unsafe impl Sync for Thread {}

/// Room for 64 records. Each mask has a bit for each.
struct Shelf {
    taken: AtomicU64,
    /// The records of running threads, and those in which a suspended coroutine has a hazard slot.
    active: AtomicU64,
    /// The records that have ever been taken. The others hold nothing.
    made: AtomicU64,
    next: AtomicPtr<Shelf>,
    records: [UnsafeCell<MaybeUninit<Thread>>; 64],
}

// SAFETY: a record is written once, by the thread that first takes it, before any other reads it.
unsafe impl Sync for Shelf {}

impl Shelf {
    fn next(&self) -> Option<&'static Shelf> {
        // SAFETY: the link is null or a shelf, which is never unmapped.
        unsafe { self.next.load(Acquire).as_ref() }
    }

    /// Takes a record here, or on a later shelf.
    fn take(mut self: &'static Shelf) -> &'static Thread {
        let take_lowest = |taken: u64| Some(taken | taken.checked_add(1)?);
        let index = loop {
            match self.taken.fetch_update(Acquire, Relaxed, take_lowest) {
                Ok(taken) => break taken.trailing_ones() as usize,
                // SAFETY: the pages have room for a shelf, and zeros are an empty one.
                Err(_) => unsafe {
                    self = &*pages::map_once(&self.next, size_of::<Shelf>(), Contents::Pointers);
                },
            }
        };
        let (record, bit) = (self.records[index].get(), 1 << index);
        if self.made.fetch_or(bit, Relaxed) & bit == 0 {
            // SAFETY: this thread has taken the record, which has never been active.
            unsafe { (*record).write(Thread { place: Some((self, bit)), ..Thread::default() }) };
        }
        self.active.fetch_or(bit, SeqCst);
        // SAFETY: it has been made.
        unsafe { (*record).assume_init_ref() }
    }

    fn active_records(&self) -> impl Iterator<Item = &Thread> {
        let without_lowest = |mask: &u64| Some(mask & mask.wrapping_sub(1));
        iter::successors(Some(self.active.load(Acquire)), without_lowest)
            .map_while(|mask| self.records.get(mask.trailing_zeros() as usize))
            // SAFETY: a record is made before it is first active.
            .map(|record| unsafe { (*record.get()).assume_init_ref() })
    }
}

// SAFETY: zeros are an empty shelf.
static SHELVES: Shelf = unsafe { MaybeUninit::zeroed().assume_init() };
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
        Thread::existing().unwrap_or_else(Thread::adopt)
    }

    /// For a fast path that makes no call, and leaves a thread with no record to its slow path.
    #[inline(always)]
    pub fn existing() -> Option<&'static Thread> {
        // SAFETY: the word is null or this thread's record.
        unsafe { arch::thread_word().cast::<Thread>().as_ref() }
    }

    pub fn id(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// Whether the thread existed only before a fork, and so does not run in this process.
    pub fn was_lost_in_fork(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    /// The hazard slots that may be in use.
    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.hazards.used().iter().chain(self.locals.calls.slots())
    }

    /// How many threads have a record.
    pub(super) fn count() -> usize {
        TAKEN.load(SeqCst)
    }

    /// The records that may have a lock or a hazard pointer.
    pub(super) fn all() -> impl Iterator<Item = &'static Thread> {
        iter::successors(Some(&SHELVES), |shelf| shelf.next()).flat_map(Shelf::active_records)
    }

    #[cold]
    #[inline(never)]
    fn adopt() -> &'static Thread {
        let _errno = KeptErrno::new();
        let thread = SHELVES.take();
        TAKEN.fetch_add(1, SeqCst);
        // A heavy fence that did not count this thread is ordered before all that it does.
        fence(SeqCst);
        // SAFETY: this thread has just taken the record.
        unsafe { arch::set_thread_word(ptr::from_ref(thread).cast()) };
        // SAFETY: start-up made the key.
        unsafe { libc::pthread_setspecific(EXIT_KEY.load(Relaxed), ptr::from_ref(thread).cast()) };
        thread
    }

    fn place(&self) -> (&'static Shelf, u64) {
        self.place.expect("every record is on a shelf")
    }

    extern "C" fn exit(_: *mut c_void) {
        let thread = Thread::current();
        thread.locals.thread_exiting();
        thread.last_error.take();
        thread.stack.take();
        // SAFETY: null means that the thread has no record.
        unsafe { arch::set_thread_word(ptr::null()) };
        TAKEN.fetch_sub(1, SeqCst);
        let (shelf, bit) = thread.place();
        if thread.slots().all(Slot::is_free) {
            shelf.active.fetch_and(!bit, Release);
        }
        shelf.taken.fetch_and(!bit, Release);
    }

    /// In the child of a fork: the other threads are gone. Their records may be half written, so
    /// they stay taken, and what they announce is no longer looked at.
    ///
    /// # Safety
    /// `self` must be the record of the only thread in the process.
    pub(super) unsafe fn forget_others(&self) {
        for other in Thread::all().filter(|other| other.id() != self.id()) {
            let (shelf, bit) = other.place();
            if shelf.taken.load(Relaxed) & bit != 0 {
                other.is_lost.store(true, Relaxed);
                shelf.active.fetch_and(!bit, Relaxed);
            }
        }
        TAKEN.store(1, SeqCst);
    }
}
