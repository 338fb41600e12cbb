//! A table of records by name, read without a lock.
//!
//! A bucket is one pointer, and a reader checks the name of what it finds, so a hit is always
//! right. A miss may be caused by a concurrent removal, which the table's owner must rule out. An
//! outgrown array is never freed, since a reader may be in it; all the old arrays together are
//! smaller than the current one.

use std::hash::{BuildHasher, Hasher};
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::{Guard, HASHER, Lock, stripe};
use crate::abi::Text;

pub trait Named: Sync + 'static {
    fn name(&self) -> Text;
}

struct Buckets<T: 'static> {
    slots: Box<[AtomicPtr<T>]>,
    _outgrown: Option<&'static Buckets<T>>,
}

fn hash(name: Text) -> usize {
    let mut hasher = HASHER.build_hasher();
    hasher.write(name.bytes());
    hasher.finish() as usize
}

impl<T: Named> Buckets<T> {
    fn wrap(&self, index: usize) -> usize {
        index & (self.slots.len() - 1)
    }

    fn get(&self, index: usize) -> Option<&'static T> {
        // SAFETY: whoever removes a record waits for the table's readers before freeing it.
        unsafe { self.slots[self.wrap(index)].load(Acquire).as_ref() }
    }

    fn set(&self, index: usize, record: Option<&'static T>) {
        let record = record.map_or(ptr::null(), ptr::from_ref);
        self.slots[self.wrap(index)].store(record.cast_mut(), Release);
    }

    /// Where `name` is, or where it would go.
    #[inline]
    fn search(&self, name: Text, hash: usize) -> (usize, Option<&'static T>) {
        let mut index = hash;
        loop {
            match self.get(index) {
                Some(record) if record.name() != name => index = index.wrapping_add(1),
                found => return (self.wrap(index), found),
            }
        }
    }

    fn records(&self) -> impl Iterator<Item = &'static T> {
        (0..self.slots.len()).filter_map(|index| self.get(index))
    }
}

pub struct NameTable<T: 'static> {
    buckets: AtomicPtr<Buckets<T>>,
    count: Lock<usize>,
}

impl<T: Named> NameTable<T> {
    pub const fn new() -> Self {
        NameTable { buckets: AtomicPtr::new(ptr::null_mut()), count: Lock::new(0) }
    }

    fn buckets(&self) -> Option<&'static Buckets<T>> {
        // SAFETY: arrays are never freed.
        unsafe { self.buckets.load(Acquire).as_ref() }
    }

    /// May miss a record while another is being removed.
    #[inline]
    pub fn find(&self, name: Text) -> Option<&'static T> {
        self.buckets()?.search(name, hash(name)).1
    }

    /// The record of this name, made by `make` under the table's lock if there is none.
    #[inline]
    pub fn intern(&self, name: Text, make: impl FnOnce() -> &'static T) -> &'static T {
        let hash = hash(name);
        let found = self.buckets().and_then(|buckets| buckets.search(name, hash).1);
        found.unwrap_or_else(|| self.write().update(name, hash, |old| old.unwrap_or_else(make)))
    }

    pub fn write(&self) -> Writer<'_, T> {
        Writer { table: self, count: self.count.lock() }
    }
}

/// Answers by the address of a name, which spares measuring and hashing it. It is for records that
/// keep their names for ever. The name is compared, as it may be a buffer.
pub struct Recent<T, const COUNT: usize>([AtomicPtr<T>; COUNT]);

impl<T: Named, const COUNT: usize> Recent<T, COUNT> {
    pub const fn new() -> Self {
        Recent([const { AtomicPtr::new(ptr::null_mut()) }; COUNT])
    }

    #[inline]
    fn slot(&self, name: Text) -> &AtomicPtr<T> {
        &self.0[stripe::index_of::<COUNT>(name.as_ptr().addr())]
    }

    #[inline]
    pub fn find(&self, name: Text) -> Option<&'static T> {
        // SAFETY: only static references are stored.
        unsafe { self.slot(name).load(Acquire).as_ref() }.filter(|record| record.name() == name)
    }

    pub fn remember(&self, name: Text, record: &'static T) {
        self.slot(name).store(ptr::from_ref(record).cast_mut(), Release);
    }
}

pub struct Writer<'a, T: 'static> {
    table: &'a NameTable<T>,
    count: Guard<'a, usize>,
}

impl<T: Named> Writer<'_, T> {
    pub fn find(&self, name: Text) -> Option<&'static T> {
        self.table.find(name)
    }

    pub fn records(&self) -> impl Iterator<Item = &'static T> {
        self.table.buckets().into_iter().flat_map(Buckets::records)
    }

    pub fn count(&self) -> usize {
        *self.count
    }

    /// Takes the place of any record of the same name.
    pub fn insert(&mut self, record: &'static T) {
        self.update(record.name(), hash(record.name()), |_| record);
    }

    /// The record of this name, made by `make` if there is none.
    pub fn intern(&mut self, name: Text, make: impl FnOnce() -> &'static T) -> &'static T {
        self.update(name, hash(name), |old| old.unwrap_or_else(make))
    }

    /// Makes room for `more` records at once, so that none is hashed twice.
    pub fn reserve(&mut self, more: usize) {
        self.with_room_for(more);
    }

    #[inline]
    fn with_room_for(&mut self, more: usize) -> &'static Buckets<T> {
        let needed = 2 * (*self.count + more);
        let roomy = self.table.buckets().filter(|buckets| needed <= buckets.slots.len());
        roomy.unwrap_or_else(|| self.grow(needed))
    }

    #[inline(never)]
    fn update(
        &mut self,
        name: Text,
        hash: usize,
        choose: impl FnOnce(Option<&'static T>) -> &'static T,
    ) -> &'static T {
        let buckets = self.with_room_for(1);
        let (index, old) = buckets.search(name, hash);
        let record = choose(old);
        buckets.set(index, Some(record));
        *self.count += usize::from(old.is_none());
        record
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> &'static Buckets<T> {
        let old = self.table.buckets();
        let size = old.map_or(256, |old| old.slots.len() * 4).max(needed.next_power_of_two());
        let slots = (0..size).map(|_| AtomicPtr::default()).collect();
        let new = Box::leak(Box::new(Buckets { slots, _outgrown: old }));
        for record in self.records() {
            let mut index = hash(record.name());
            while new.get(index).is_some() {
                index = index.wrapping_add(1);
            }
            new.set(index, Some(record));
        }
        self.table.buckets.store(new, Release);
        new
    }

    /// Takes a record out. Readers may go on seeing it until they finish.
    pub fn remove(&mut self, record: &T) {
        let Some(buckets) = self.table.buckets() else { return };
        let (mut hole, found) = buckets.search(record.name(), hash(record.name()));
        if !found.is_some_and(|found| ptr::eq(found, record)) {
            return;
        }
        // Later records of the run move back, so that no tombstones build up.
        let mut index = hole + 1;
        while let Some(later) = buckets.get(index) {
            let distance = |from: usize| buckets.wrap(index.wrapping_sub(from));
            if distance(hash(later.name())) >= distance(hole) {
                buckets.set(hole, Some(later));
                hole = index;
            }
            index += 1;
        }
        buckets.set(hole, None);
        *self.count -= 1;
    }
}
