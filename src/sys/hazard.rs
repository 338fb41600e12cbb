//! Hazard pointers: values that are read without a lock, and dropped as soon as their last reader
//! has finished.
//!
//! A reader announces the pointer in a slot of its own, then checks that it is still the published
//! one. A writer replaces the pointer, then looks through all slots. A fence on each side means
//! that one of them sees the other. If the writer finds a reader, it flags that slot and looks
//! again: either the reader has gone, or it will see the flag as it leaves and do the dropping.
//! Readers write only to their own thread's memory, and take the light side of the fence.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::{iter, ptr};

use super::futex::spin_until;
use super::{Lock, Thread, fence};

/// Aligned so that no two threads write to one cache line.
#[repr(align(64))]
#[derive(Default)]
struct Slot {
    /// Zero while the slot is free.
    announced: AtomicUsize,
    /// The address of something that the reader uses but does not keep alive; zero once it has gone.
    subject: AtomicUsize,
    must_reclaim: AtomicBool,
    previous: Option<&'static Slot>,
    next: AtomicPtr<Slot>,
}

impl Slot {
    #[inline(always)]
    fn is_free(&self) -> bool {
        self.announced.load(Relaxed) == 0
    }

    fn next(&self) -> Option<&'static Slot> {
        // SAFETY: slots are never freed.
        unsafe { self.next.load(Acquire).as_ref() }
    }

    #[cold]
    fn append(&'static self) -> &'static Slot {
        let slot = Box::leak(Box::new(Slot { previous: Some(self), ..Slot::default() }));
        self.next.store(slot, Release);
        slot
    }

    #[cold]
    #[inline(never)]
    fn reclaim(&self) {
        self.must_reclaim.store(false, Relaxed);
        reclaim(Vec::new());
    }
}

/// One thread's slots. Each is freed by a single store, so coroutines may finish in any order and
/// on any thread.
#[derive(Default)]
pub struct Slots {
    first: Slot,
    /// The slot that the last nested reader took. The next search starts there.
    cursor: Cell<Option<&'static Slot>>,
}

impl Slots {
    fn iter(&'static self) -> impl Iterator<Item = &'static Slot> {
        iter::successors(Some(&self.first), |slot| slot.next())
    }

    #[inline(always)]
    fn find_free(&'static self) -> &'static Slot {
        if self.first.is_free() { &self.first } else { self.find_nested() }
    }

    #[cold]
    #[inline(never)]
    fn find_nested(&'static self) -> &'static Slot {
        let mut slot = self.cursor.get().unwrap_or(&self.first);
        while let Some(previous) = slot.previous.filter(|previous| previous.is_free()) {
            slot = previous;
        }
        while !slot.is_free() {
            slot = slot.next().unwrap_or_else(|| slot.append());
        }
        self.cursor.set(Some(slot));
        slot
    }

    /// Withdraws the announcements of a thread that no longer exists.
    ///
    /// # Safety
    /// Nothing may still be reading what these slots announce.
    pub(super) unsafe fn abandon(&'static self) {
        self.iter().for_each(|slot| slot.announced.store(0, Relaxed));
    }
}

fn all_slots() -> impl Iterator<Item = &'static Slot> {
    Thread::all().flat_map(|thread| thread.hazards.iter())
}

/// Says that this thread is reading what is at an address.
pub struct Announcement(&'static Slot);

impl Announcement {
    #[inline(always)]
    pub fn new<T>(address: *const T) -> Announcement {
        let slot = Thread::current().hazards.find_free();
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
    for slot in all_slots().filter(|slot| slot.subject.load(Relaxed) == address) {
        let _ = slot.subject.compare_exchange(address, 0, Relaxed, Relaxed);
    }
}

/// The current version of an immutable value, if there is one. Its owner empties it before
/// dropping it.
pub struct Published<T>(AtomicPtr<T>, PhantomData<Box<T>>);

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
        loop {
            match self.try_hold() {
                None if !self.is_empty() => {}
                held => return held,
            }
        }
    }

    /// Gives up if the value is replaced meanwhile.
    #[inline(always)]
    pub fn try_hold(&self) -> Option<Protected<T>> {
        let value = ptr::NonNull::new(self.0.load(Relaxed))?.as_ptr();
        let announcement = Announcement::new(value);
        let current = self.0.load(Acquire);
        if current != value {
            withdraw(announcement);
            return None;
        }
        Some(Protected { value: current, _announcement: announcement })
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
        const { assert!(size_of::<T>() > 0) };
        let new = value.map_or(ptr::null_mut(), |value| Box::into_raw(Box::new(value)));
        let old = self.0.swap(new, AcqRel);
        (!old.is_null()).then_some(Retired(old))
    }
}

pub struct Protected<T> {
    value: *const T,
    _announcement: Announcement,
}

impl<T> Protected<T> {
    /// Where this reader names its subject, for [`clear_subject`].
    #[inline(always)]
    pub fn subject(&self) -> &AtomicUsize {
        &self._announcement.0.subject
    }

    /// Narrows the hold to a part of the value.
    #[inline(always)]
    pub fn filter_map<U>(self, part: impl FnOnce(&T) -> Option<&U>) -> Option<Protected<U>> {
        let Some(value) = part(&self).map(ptr::from_ref) else {
            withdraw(self._announcement);
            return None;
        };
        Some(Protected { value, _announcement: self._announcement })
    }
}

impl<T> Deref for Protected<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the value was still published after it was announced, so any writer that retires
        // it sees the announcement and does not free it.
        unsafe { &*self.value }
    }
}

/// A version that no new reader can find.
pub struct Retired(*mut (dyn Send + 'static));

// SAFETY: it owns a value that is `Send`.
unsafe impl Send for Retired {}

/// The retired versions that still have readers.
static STILL_READ: Lock<Vec<Retired>> = Lock::new(Vec::new());

/// Drops every retired version that has no reader. That runs callers' code, so hold no lock.
#[cold]
pub fn reclaim(mut retired: Vec<Retired>) {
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

    let is_read = |version: &mut Retired| readers.iter().any(|&(_, read)| read == version.0.addr());
    still_read.extend(retired.extract_if(.., is_read));
    drop(still_read);
    // SAFETY: each came from a box, and no reader has it or can get it.
    let unread: Vec<_> =
        retired.iter().map(|version| unsafe { Box::from_raw(version.0) }).collect();
    drop(unread);
}
