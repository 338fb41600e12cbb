//! Hazard pointers: values that are read without a lock, and dropped as soon as their last reader
//! has finished.
//!
//! A reader announces the pointer in a slot of its own, then checks that it is still the published
//! one. A writer replaces the pointer, then looks through all slots. A fence on each side means
//! that one of them sees the other. If the writer finds a reader, it flags that slot and looks
//! again: either the reader has gone, or it will see the flag as it leaves and do the dropping.
//! Readers write only to their own thread's memory, and take the light side of the fence.
//!
//! A thread has a fixed number of slots: some for any reader, and one in each of its first hooked
//! calls. A reader that finds none, deep in recursion or among many coroutines, counts a reference
//! instead. So no burst of calls leaves writers more to search.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};

use super::futex::spin_until;
use super::pages::without_signals;
use super::{KeptErrno, Lock, Thread, fence};

/// It is freed by a single store, so coroutines may finish in any order and on any thread.
#[repr(C)]
#[derive(Default)]
pub struct Slot {
    /// Zero while the slot is free.
    pub announced: AtomicUsize,
    pub must_reclaim: AtomicBool,
}

impl Slot {
    #[inline(always)]
    pub fn is_free(&self) -> bool {
        self.announced.load(Acquire) == 0
    }

    /// For the slot's own reader.
    #[inline(always)]
    pub fn announced<T>(&self) -> *const T {
        ptr::with_exposed_provenance(self.announced.load(Relaxed))
    }

    #[inline(always)]
    fn announce<T>(&self, address: *const T) {
        self.announced.store(address.expose_provenance(), Release);
        fence::light();
    }

    /// Ends the read, and drops the value if this was its last reader.
    #[inline(always)]
    pub fn withdraw(&self) {
        self.announced.store(0, Release);
        fence::light();
        if self.must_reclaim.load(Relaxed) {
            self.reclaim();
        }
    }

    #[cold]
    #[inline(never)]
    fn reclaim(&self) {
        self.must_reclaim.store(false, Relaxed);
        reclaim(Vec::new());
    }
}

/// One thread's slots.
#[repr(C)]
pub struct Slots<const COUNT: usize> {
    all: [Slot; COUNT],
    /// The index of the last that has ever been used.
    highest: AtomicUsize,
    /// The index of the one that a nested reader last took. Only the thread itself uses it.
    latest: AtomicUsize,
}

impl<const COUNT: usize> Default for Slots<COUNT> {
    fn default() -> Self {
        Slots {
            highest: AtomicUsize::new(0),
            latest: AtomicUsize::new(0),
            all: std::array::from_fn(|_| Slot::default()),
        }
    }
}

impl<const COUNT: usize> Slots<COUNT> {
    pub(super) fn used(&self) -> &[Slot] {
        &self.all[..=self.highest.load(Acquire)]
    }

    #[inline(always)]
    fn for_brief_read(&self) -> &Slot {
        self.find_free(COUNT).expect("only signal handlers nest brief reads")
    }

    /// Leaves a quarter of the slots to brief reads.
    #[inline(always)]
    fn for_lasting_read(&self) -> Option<&Slot> {
        self.find_free(COUNT * 3 / 4)
    }

    /// A signal handler that jumps out of a read never frees its slot, so the last few are spared
    /// the reads that a handler may make.
    #[inline(always)]
    fn for_counting(&self) -> Option<&Slot> {
        self.find_free(COUNT - COUNT / 8)
    }

    #[inline(always)]
    fn find_free(&self, limit: usize) -> Option<&Slot> {
        if self.all[0].is_free() { Some(&self.all[0]) } else { self.find_nested(limit) }
    }

    #[cold]
    #[inline(never)]
    fn find_nested(&self, limit: usize) -> Option<&Slot> {
        // As a rule the slots in use are the first, and end near the latest.
        let mut start = self.latest.load(Relaxed).min(limit - 1);
        while start > 1 && self.all[start - 1].is_free() {
            start -= 1;
        }
        let index = (start..limit).chain(0..start).find(|&index| self.all[index].is_free())?;
        self.latest.store(index, Relaxed);
        let _ = self.highest.fetch_update(Relaxed, Relaxed, |old| (old < index).then_some(index));
        Some(&self.all[index])
    }
}

fn all_slots() -> impl Iterator<Item = &'static Slot> {
    Thread::all().flat_map(Thread::slots)
}

/// Says that this thread is reading what is at an address.
pub struct Announcement(&'static Slot);

impl Announcement {
    /// For a read during which none of the program's code runs.
    #[inline(always)]
    pub fn new<T>(address: *const T) -> Announcement {
        let slot = Thread::current().hazards.for_brief_read();
        slot.announce(address);
        Announcement(slot)
    }
}

impl Drop for Announcement {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.withdraw();
    }
}

/// Returns once every reader that had announced `address` has finished.
pub fn wait_for_readers<T>(address: *const T) {
    fence::heavy();
    all_slots().for_each(|slot| spin_until(|| slot.announced.load(Acquire) != address.addr()));
}

/// The current version of an immutable value, if there is one. Its owner empties it before
/// dropping it.
#[repr(transparent)]
pub struct Published<T>(AtomicPtr<T>, PhantomData<Arc<T>>);

impl<T: Send + Sync + 'static> Published<T> {
    pub const fn new() -> Self {
        Published(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.load(Acquire).is_null()
    }

    pub fn hold(&self) -> Option<Protected<T>> {
        if self.is_empty() {
            return None;
        }
        let hazards = &Thread::current().hazards;
        let lasting = hazards.for_lasting_read();
        let Some(announcement) = lasting.or_else(|| hazards.for_counting()).map(Announcement)
        else {
            return self.count_under_lock();
        };
        // SAFETY: the slot is this thread's and free, and the result keeps it or a reference.
        let value = ptr::from_ref(unsafe { self.hold_in(announcement.0) }?);
        if lasting.is_some() {
            return Some(Protected { value, announcement: Some(announcement) });
        }
        // SAFETY: `replace` made the pointer from an `Arc`, which the announcement keeps alive.
        unsafe { Arc::increment_strong_count(value) };
        Some(Protected { value, announcement: None })
    }

    #[cold]
    fn count_under_lock(&self) -> Option<Protected<T>> {
        without_signals(|| {
            let _no_reclaiming = STILL_READ.lock();
            let value = ptr::NonNull::new(self.0.load(Acquire))?.as_ptr();
            // SAFETY: it is still published, and `reclaim` takes the lock before it drops one.
            unsafe { Arc::increment_strong_count(value) };
            Some(Protected { value, announcement: None })
        })
    }

    /// The caller must withdraw the slot, also if this gives nothing.
    ///
    /// # Safety
    /// The slot must be one that writers search, and that no other read is using. The result must
    /// not be used once the slot is withdrawn or given to another read.
    #[inline(always)]
    pub unsafe fn hold_in<'a>(&self, slot: &Slot) -> Option<&'a T> {
        let mut value = self.0.load(Relaxed);
        while !value.is_null() {
            slot.announce(value);
            let current = self.0.load(Acquire);
            if current == value {
                // SAFETY: it was still published after it was announced, so any writer that
                // retires it sees the announcement and does not free it.
                return Some(unsafe { &*current });
            }
            value = current;
        }
        None
    }

    /// The current version, for a writer.
    ///
    /// # Safety
    /// No version may be passed to [`reclaim`] while the result is in use.
    pub unsafe fn peek<'a>(&self) -> Option<&'a T> {
        // SAFETY: only `reclaim` frees a version, and the caller holds that off while it uses this
        // one.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    /// The old version must be passed to [`reclaim`].
    #[must_use]
    pub fn replace(&self, value: Option<T>) -> Option<Retired> {
        let new = value.map_or(ptr::null(), |value| Arc::into_raw(Arc::new(value)));
        let old = self.0.swap(new.cast_mut(), AcqRel);
        (!old.is_null()).then_some(Retired(old))
    }
}

/// A version that is kept alive for one reader.
pub struct Protected<T> {
    value: *const T,
    /// Without one, this owns a reference of the version's `Arc`.
    announcement: Option<Announcement>,
}

impl<T> Protected<T> {
    /// Whether ending this read is likely to drop the value.
    pub fn is_retired(&self) -> bool {
        if let Some(announcement) = &self.announcement {
            return announcement.0.must_reclaim.load(Relaxed);
        }
        // SAFETY: this owns a reference, and keeps it.
        let share = ManuallyDrop::new(unsafe { Arc::from_raw(self.value) });
        Arc::strong_count(&share) == 1
    }
}

impl<T> Deref for Protected<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the value is counted or announced.
        unsafe { &*self.value }
    }
}

impl<T> Drop for Protected<T> {
    fn drop(&mut self) {
        if self.announcement.is_none() {
            let _errno = KeptErrno::new();
            // SAFETY: `hold` added this reference.
            drop(unsafe { Arc::from_raw(self.value) });
        }
    }
}

/// A version that no new reader can find.
pub struct Retired(*const (dyn Send + Sync));

// SAFETY: it owns a share of a value that is `Send` and `Sync`.
unsafe impl Send for Retired {}

impl<T: Send + Sync + 'static> From<Arc<T>> for Retired {
    fn from(share: Arc<T>) -> Retired {
        let value: *const T = Arc::into_raw(share);
        Retired(value)
    }
}

/// The retired versions that are still announced.
static STILL_READ: Lock<Vec<Retired>> = Lock::new(Vec::new());

/// Drops every retired version that has no reader. That runs callers' code, so hold no lock.
#[cold]
pub fn reclaim(mut retired: Vec<Retired>) {
    let _errno = KeptErrno::new();
    let mut still_read = STILL_READ.lock();
    retired.append(&mut still_read);
    retired.sort_by_key(|version| version.0.addr());
    let position = |address| retired.binary_search_by_key(&address, |version| version.0.addr());

    fence::heavy();
    let mut readers: Vec<(&Slot, usize)> = all_slots()
        .map(|slot| (slot, slot.announced.load(Acquire)))
        .filter(|&(_, address)| position(address).is_ok())
        .collect();
    if !readers.is_empty() {
        readers.iter().for_each(|(slot, _)| slot.must_reclaim.store(true, Relaxed));
        fence::heavy();
        readers.retain(|(slot, address)| slot.announced.load(Acquire) == *address);
    }

    readers.sort_unstable_by_key(|&(_, address)| address);
    let is_read = |version: &mut Retired| {
        readers.binary_search_by_key(&version.0.addr(), |&(_, address)| address).is_ok()
    };
    still_read.extend(retired.extract_if(.., is_read));
    drop(still_read);
    // SAFETY: each came from an `Arc`, and any reader that still has it has a share of its own.
    let unread: Vec<_> =
        retired.iter().map(|version| unsafe { Arc::from_raw(version.0) }).collect();
    drop(unread);
}
