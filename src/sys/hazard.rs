//! Hazard pointers: values that are read without a lock, and dropped as soon as their last reader
//! has finished.
//!
//! A reader announces the pointer in a slot of its own, then checks that it is still the published
//! one. A writer replaces the pointer, then looks through all slots. A fence on each side means
//! that one of them sees the other. If the writer finds a reader, it flags that slot and looks
//! again: either the reader has gone, or it will see the flag as it leaves and do the dropping.
//! Readers write only to their own thread's memory, and take the light side of the fence.
//!
//! A thread has a fixed number of slots. A reader that finds them taken, deep in recursion or among
//! many coroutines, counts a reference instead. So no burst of calls leaves writers more to search.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};

use super::futex::spin_until;
use super::{KeptErrno, Lock, Subject, Thread, fence};

/// It is freed by a single store, so coroutines may finish in any order and on any thread.
#[repr(C)]
#[derive(Default)]
struct Slot {
    /// Zero while the slot is free.
    announced: AtomicUsize,
    subject: Subject,
    must_reclaim: AtomicBool,
}

impl Slot {
    #[inline(always)]
    fn is_free(&self) -> bool {
        self.announced.load(Acquire) == 0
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
    fn used(&self) -> &[Slot] {
        &self.all[..=self.highest.load(Acquire)]
    }

    pub(super) fn are_free(&self) -> bool {
        self.used().iter().all(Slot::is_free)
    }

    #[inline(always)]
    fn for_brief_read(&self) -> Option<&Slot> {
        self.find_free(COUNT)
    }

    /// Leaves a quarter of the slots to brief reads.
    #[inline(always)]
    fn for_lasting_read(&self) -> Option<&Slot> {
        self.find_free(COUNT * 3 / 4)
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
    Thread::all().flat_map(|thread| thread.hazards.used())
}

/// Says that this thread is reading what is at an address.
pub struct Announcement(&'static Slot);

impl Announcement {
    /// For a read during which none of the program's code runs.
    #[inline(always)]
    pub fn new<T>(address: *const T) -> Announcement {
        let slot = Thread::current().hazards.for_brief_read();
        Announcement::in_slot(slot.expect("only signal handlers nest brief reads"), address)
    }

    #[inline(always)]
    fn in_slot<T>(slot: &'static Slot, address: *const T) -> Announcement {
        slot.announced.store(address.addr(), Release);
        fence::light();
        Announcement(slot)
    }
}

impl Drop for Announcement {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.announced.store(0, Release);
        fence::light();
        if self.0.must_reclaim.load(Relaxed) {
            self.0.reclaim();
        }
    }
}

#[cold]
#[inline(never)]
fn withdraw(_: Announcement) {}

/// Returns once every reader that had announced `address` has finished.
pub fn wait_for_readers<T>(address: *const T) {
    fence::heavy();
    all_slots().for_each(|slot| spin_until(|| slot.announced.load(Acquire) != address.addr()));
}

/// Tells each reader whose subject is at `address` that it has gone. No fence is needed: a reader
/// names its subject before it does anything that could make it go.
#[cold]
pub fn clear_subject(address: usize) {
    all_slots().for_each(|slot| slot.subject.clear_in_slot(address));
    Subject::clear_listed(address);
}

/// The current version of an immutable value, if there is one. Its owner empties it before
/// dropping it.
pub struct Published<T>(AtomicPtr<T>, PhantomData<Arc<T>>);

impl<T: Send + Sync + 'static> Published<T> {
    pub const fn new() -> Self {
        Published(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.load(Acquire).is_null()
    }

    #[inline(always)]
    pub fn hold(&self) -> Option<Protected<T>> {
        match self.try_hold() {
            Some(it) => Some(Protected { value: it.value, hold: Hold::Announced(it.hold) }),
            None if self.is_empty() => None,
            None => self.hold_by_count(),
        }
    }

    /// Gives up if the value is replaced meanwhile, or if the thread has no slot to spare.
    #[inline(always)]
    pub fn try_hold(&self) -> Option<Protected<T, Announcement>> {
        let value = ptr::NonNull::new(self.0.load(Relaxed))?.as_ptr();
        let slot = Thread::current().hazards.for_lasting_read()?;
        self.confirm(value, Announcement::in_slot(slot, value))
    }

    #[inline(always)]
    fn confirm(
        &self,
        value: *mut T,
        announcement: Announcement,
    ) -> Option<Protected<T, Announcement>> {
        let current = self.0.load(Acquire);
        if current != value {
            withdraw(announcement);
            return None;
        }
        Some(Protected { value: current, hold: announcement })
    }

    #[cold]
    #[inline(never)]
    fn hold_by_count(&self) -> Option<Protected<T>> {
        loop {
            let value = ptr::NonNull::new(self.0.load(Relaxed))?.as_ptr();
            let Some(brief) = self.confirm(value, Announcement::new(value)) else { continue };
            // SAFETY: `replace` made the pointer from an `Arc`, which the announcement keeps alive.
            unsafe { Arc::increment_strong_count(brief.value) };
            let share = Box::new(Share { subject: Subject::listed(), version: brief.value });
            return Some(Protected { value: brief.value, hold: Hold::Counted(share) });
        }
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

/// What keeps a version alive for one reader.
pub enum Hold {
    Announced(Announcement),
    Counted(Box<Share>),
}

pub trait Reader {
    /// Names what the reader uses, for [`clear_subject`].
    fn name_subject(&self, address: usize) -> &Subject;
}

impl Reader for Announcement {
    #[inline(always)]
    fn name_subject(&self, address: usize) -> &Subject {
        self.0.subject.set_in_slot(address);
        &self.0.subject
    }
}

impl Reader for Hold {
    #[inline(always)]
    fn name_subject(&self, address: usize) -> &Subject {
        match self {
            Hold::Announced(announcement) => announcement.name_subject(address),
            Hold::Counted(share) => {
                share.subject.set(address);
                &share.subject
            }
        }
    }
}

/// What a reader has in place of a slot.
pub struct Share {
    subject: Subject,
    /// Owns one reference of an `Arc`.
    version: *const (dyn Send + Sync),
}

impl Drop for Share {
    #[cold]
    #[inline(never)]
    fn drop(&mut self) {
        let _errno = KeptErrno::new();
        // SAFETY: `hold_by_count` added this reference.
        drop(unsafe { Arc::from_raw(self.version) });
    }
}

pub struct Protected<T, H = Hold> {
    value: *const T,
    hold: H,
}

impl<T, H: Reader> Reader for Protected<T, H> {
    #[inline(always)]
    fn name_subject(&self, address: usize) -> &Subject {
        self.hold.name_subject(address)
    }
}

impl<T> Protected<T, Announcement> {
    /// Narrows the hold to a part of the value.
    #[inline(always)]
    pub fn map<U>(self, part: impl FnOnce(&T) -> &U) -> Protected<U, Announcement> {
        Protected { value: part(&self), hold: self.hold }
    }

    /// Drops it out of line.
    #[inline(always)]
    pub fn withdraw(self) {
        withdraw(self.hold);
    }
}

impl<T, H> Deref for Protected<T, H> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the value is counted, or was still published after it was announced, so that any
        // writer that retires it sees the announcement and does not free it.
        unsafe { &*self.value }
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
