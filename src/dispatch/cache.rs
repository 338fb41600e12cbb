//! Method caches: open addressing with linear probing, read without a lock.
//!
//! A bucket is one pointer, and a reader compares the key of the entry that it finds, so a hit is
//! never torn. A reader that races with a writer may miss, and then asks again under the runtime
//! lock, which every writer holds. An outgrown cache is not freed until its class is, since a reader
//! may be in it; growth doubles, so those together are smaller than the last.
//!
//! Nor does a cache shrink. So that flushing a large one costs only what filling it did, its buckets
//! are followed by a log: a count of the keys put in since the last flush, and the first few of them.

use std::alloc::{self, Layout};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::{ptr, slice};

use crate::abi::{Cache, Class, EMPTY_CACHE, Entry, EntryKind, VACANT};
use crate::model::Locked;
use crate::selector::{Selector, SelectorFlags};

const BUCKET: usize = size_of::<AtomicPtr<Entry>>();
const FIRST_SIZE: usize = 16;
/// An absence is a cached "no such method". A class may be asked about every selector in the
/// program, so it remembers only so many.
const MAX_ABSENCES: usize = 200;
/// A cache with fewer buckets has no log.
const BUCKETS_PER_LOG_WORD: usize = 64;

#[derive(Clone, Copy)]
struct Table(*mut Cache);

impl Table {
    #[inline]
    fn of(class: Class) -> Table {
        Table(class.cache.load(Acquire))
    }

    fn layout(size: usize) -> Layout {
        let words = size_of::<Cache>() / BUCKET + size + size / BUCKETS_PER_LOG_WORD;
        Layout::array::<usize>(words).expect("a cache fits in memory")
    }

    fn new(size: usize, outgrown: Table) -> Table {
        let (layout, mask) = (Table::layout(size), (size - 1) * BUCKET);
        // SAFETY: the header, every bucket and the log are written, inside the allocation.
        unsafe {
            let cache = alloc::alloc(layout).cast::<Cache>();
            if cache.is_null() {
                alloc::handle_alloc_error(layout);
            }
            cache.write(Cache {
                mask,
                occupied: 0.into(),
                absences: 0.into(),
                outgrown: outgrown.0,
                buckets: [],
            });
            (0..size).for_each(|i| cache.add(1).cast::<*const Entry>().add(i).write(&VACANT));
            cache.add(1).cast::<usize>().add(size).write_bytes(0, size / BUCKETS_PER_LOG_WORD);
            Table(cache)
        }
    }

    #[inline]
    fn header(&self) -> &Cache {
        // SAFETY: a cache lives as long as its class.
        unsafe { &*self.0 }
    }

    #[inline]
    fn buckets(&self) -> &[AtomicPtr<Entry>] {
        // SAFETY: the buckets follow the header, and the mask gives their number.
        unsafe { slice::from_raw_parts(self.0.add(1).cast(), self.header().mask / BUCKET + 1) }
    }

    /// The count, and the room for keys.
    fn log(&self) -> Option<(&AtomicUsize, &[AtomicUsize])> {
        let size = self.buckets().len();
        // SAFETY: the log follows the buckets, and their number gives its length.
        let log = unsafe {
            let start = self.0.add(1).cast::<AtomicUsize>().add(size);
            slice::from_raw_parts(start, size / BUCKETS_PER_LOG_WORD)
        };
        log.split_first()
    }

    /// Offsets count bytes and wrap, as in the assembly.
    #[inline]
    fn bucket(&self, offset: usize) -> &AtomicPtr<Entry> {
        // SAFETY: a masked offset is that of a bucket.
        unsafe { &*self.0.add(1).byte_add(offset & self.header().mask).cast() }
    }

    #[inline]
    fn get(self, offset: usize) -> &'static Entry {
        // SAFETY: a bucket is never null, and an entry outlives the caches that hold it.
        unsafe { &*self.bucket(offset).load(Acquire) }
    }

    /// Where the entry for `key` is, or where it would go.
    #[inline]
    fn search(self, key: *const Entry) -> (usize, Option<&'static Entry>) {
        let mut offset = key.addr();
        loop {
            let entry = self.get(offset);
            if entry.selector.key == key {
                return (offset, Some(entry));
            } else if entry.selector.key.is_null() {
                return (offset, None);
            }
            offset += BUCKET;
        }
    }

    fn insert(self, entry: &'static Entry) {
        let (offset, old) = self.search(entry.selector.key);
        self.bucket(offset).store(entry.as_ptr(), Release);
        if let Some(old) = old {
            self.count(old, -1);
        }
        self.count(entry, 1);
        if let Some((count, keys)) = self.log() {
            let index = count.load(Relaxed);
            if let Some(key) = keys.get(index) {
                key.store(entry.selector.key.addr(), Relaxed);
            }
            count.store(index + 1, Relaxed);
        }
    }

    fn occupied(self) -> usize {
        self.header().occupied.load(Relaxed) as usize
    }

    fn absences(self) -> usize {
        self.header().absences.load(Relaxed) as usize
    }

    fn count(self, entry: &Entry, change: i32) {
        let Cache { occupied, absences, .. } = self.header();
        for counter in [occupied].into_iter().chain(is_absence(entry).then_some(absences)) {
            counter.store(counter.load(Relaxed).wrapping_add_signed(change), Relaxed);
        }
    }

    fn evict(self, key: *const Entry) {
        if let (offset, Some(_)) = self.search(key) {
            self.remove(offset);
        }
    }

    /// Later entries of the run move back, so that no tombstones build up.
    fn remove(self, mut hole: usize) {
        self.count(self.get(hole), -1);
        for offset in (hole + BUCKET..).step_by(BUCKET) {
            let later = self.get(offset);
            let distance = |from: usize| offset.wrapping_sub(from) & self.header().mask;
            if later.selector.key.is_null() {
                break;
            } else if distance(later.selector.key.addr()) >= distance(hole) {
                self.bucket(hole).store(later.as_ptr(), Release);
                hole = offset;
            }
        }
        self.bucket(hole).store(VACANT.as_ptr(), Release);
    }
}

fn is_absence(entry: &Entry) -> bool {
    entry.kind == EntryKind::Missing && !entry.selector.key.is_null()
}

#[inline]
pub fn probe(class: Class, selector: Selector) -> Option<&'static Entry> {
    let key = selector.key().as_ptr();
    let offset = key.addr() & class.cache_mask.load(Acquire) as usize;
    let table = Table::of(class);
    // SAFETY: the class's mask is never larger than its cache's, and a bucket is never null.
    let first =
        unsafe { &*(*table.0.add(1).byte_add(offset).cast::<AtomicPtr<Entry>>()).load(Acquire) };
    if first.selector.key == key { Some(first) } else { probe_further(table, key) }
}

#[cold]
#[inline]
fn probe_further(table: Table, key: *const Entry) -> Option<&'static Entry> {
    table.search(key).1
}

pub fn fill(_: &mut Locked, class: Class, selector: Selector, entry: &'static Entry) {
    selector.set(SelectorFlags::CACHED);
    let table = Table::of(class);
    let size = table.buckets().len();
    let home = selector.key().as_ptr().addr();
    if is_absence(entry) && table.absences() >= MAX_ABSENCES {
        let victim = (home..).step_by(BUCKET).find(|&offset| is_absence(table.get(offset)));
        if let Some(offset) = victim {
            table.remove(offset);
        }
    }
    // A displaced method costs a mispredicted branch on every send, so the class gets more room.
    let methods = table.occupied() - table.absences();
    let is_displaced = !is_absence(entry) && !table.get(home).selector.key.is_null();
    let is_crowded = is_displaced && methods >= size / 8;
    if table.occupied() < size / 2 && !is_crowded {
        return table.insert(entry);
    }
    let grown = Table::new(FIRST_SIZE.max(size * 2), table);
    let entries = (0..size).map(|index| table.get(index * BUCKET));
    entries.filter(|old| !old.selector.key.is_null()).chain([entry]).for_each(|e| grown.insert(e));
    class.cache.store(grown.0, Release);
    class.cache_mask.store(grown.header().mask as u32, Release);
}

pub fn evict(_: &mut Locked, class: Class, selector: Selector) {
    Table::of(class).evict(selector.key());
}

pub fn flush(_: &mut Locked, class: Class) {
    let table = Table::of(class);
    if let Some((count, keys)) = table.log() {
        // A log that has overflowed is of no use.
        let logged = keys.get(..count.load(Relaxed)).unwrap_or_default();
        logged.iter().for_each(|key| table.evict(ptr::without_provenance(key.load(Relaxed))));
        count.store(0, Relaxed);
    }
    if table.occupied() > 0 {
        table.buckets().iter().for_each(|bucket| bucket.store(VACANT.as_ptr(), Release));
        table.header().occupied.store(0, Relaxed);
        table.header().absences.store(0, Relaxed);
    }
}

/// # Safety
/// No thread may use the class again.
pub unsafe fn free_caches(class: Class) {
    let mut table = Table::of(class);
    while table.0 != EMPTY_CACHE {
        let (layout, outgrown) = (Table::layout(table.buckets().len()), table.header().outgrown);
        // SAFETY: `Table::new` allocated it with this layout.
        unsafe { alloc::dealloc(table.0.cast(), layout) };
        table = Table(outgrown);
    }
}
