//! The entries of a hash table or a map table, and their enumerators.
//!
//! An entry is dead once its key or its value has gone, and is then as good as absent. Dead entries
//! are swept out by `count`, by a search that meets them, and before the table grows. Removing one
//! moves no other, so a bucket's number is a place from which an enumeration can go on.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::{mem, ptr};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::slot::{AsObject, Item, Loaded, PointerFunctions, Slot};
use super::subclass::Subclass;
use crate::abi::{Id, Object};
use crate::memory::{Strong, weak};
use crate::root::{Methods, methods};
use crate::sys::Lock;

pub struct Table {
    pub keys: PointerFunctions,
    /// A hash table has none, and its keys serve as its values.
    pub values: Option<PointerFunctions>,
    /// No slot is loaded or dropped under this lock.
    entries: Lock<HashTable<Entry>>,
    pub mutations: AtomicUsize,
    /// The [`weak::era`] of the last sweep. A loop that counts as it adds would otherwise be quadratic.
    swept_in: AtomicUsize,
}

#[derive(Clone)]
struct Entry {
    hash: u64,
    key: Arc<Slot>,
    value: Option<Arc<Slot>>,
}

/// An entry that is kept alive.
pub struct Pair {
    key: Loaded,
    value: Option<Loaded>,
    entry: Entry,
}

#[derive(Clone, Copy)]
pub enum Side {
    Key,
    Value,
}

impl Entry {
    fn load(self) -> Option<Pair> {
        let value = match &self.value {
            Some(value) => Some(value.load()?),
            None => None,
        };
        Some(Pair { key: self.key.load()?, value, entry: self })
    }
}

impl Pair {
    /// It lasts as long as the pair.
    pub fn peek(&self, side: Side) -> Item {
        match (side, &self.value) {
            (Side::Value, Some(value)) => value.0,
            _ => self.key.0,
        }
    }

    /// A weak item is autoreleased.
    pub fn hand_out(self, side: Side) -> Item {
        match (side, self.value) {
            (Side::Value, Some(value)) => value.hand_out(),
            _ => self.key.hand_out(),
        }
    }

    /// Weak items are autoreleased.
    pub fn hand_out_both(self) -> (Item, Item) {
        let key = self.key.hand_out();
        (key, self.value.map_or(key, Loaded::hand_out))
    }
}

impl Table {
    pub fn new(keys: PointerFunctions, values: Option<PointerFunctions>) -> Table {
        let [mutations, swept_in] = Default::default();
        Table { keys, values, entries: Lock::default(), mutations, swept_in }
    }

    pub fn copy(&self) -> Option<Table> {
        let values = match &self.values {
            Some(values) => Some(values.copy()?),
            None => None,
        };
        let copy = Table::new(self.keys.copy()?, values);
        for pair in self.pairs() {
            // SAFETY: the pair keeps its items alive, and both tables take the same kinds.
            unsafe { copy.insert(pair.peek(Side::Key), pair.peek(Side::Value)) };
        }
        Some(copy)
    }

    /// # Safety
    /// The key must be of the table's kind, and alive.
    unsafe fn search(&self, key: Item) -> (u64, Option<Pair>) {
        // SAFETY: the key is of that kind.
        let hash = FixedState::default().hash_one(unsafe { self.keys.hash(key) });
        let candidates: SmallVec<[Entry; 2]> =
            self.entries.lock().iter_hash(hash).filter(|it| it.hash == hash).cloned().collect();
        let mut pairs = candidates.into_iter().filter_map(|entry| self.load_or_sweep(entry));
        // SAFETY: both keys are of that kind, and the pair keeps its own alive.
        (hash, pairs.find(|pair| unsafe { self.keys.equal(pair.key.0, key) }))
    }

    /// # Safety
    /// The key must be null, or of the table's kind and alive.
    pub unsafe fn find(&self, key: Item) -> Option<Pair> {
        // SAFETY: the key is of that kind.
        if key.is_null() { None } else { unsafe { self.search(key) }.1 }
    }

    /// A key that is there already stays.
    ///
    /// # Safety
    /// Each item must be null, or of the table's kind and alive.
    pub unsafe fn insert(&self, key: Item, value: Item) {
        if key.is_null() {
            return;
        }
        // SAFETY: the items are of those kinds.
        let ((hash, found), mut value) =
            unsafe { (self.search(key), self.values.as_ref().map(|values| values.keep(value))) };
        if let Some(Pair { entry: old, .. }) = &found {
            if let Some(entry) =
                self.entries.lock().find_mut(hash, |it| Arc::ptr_eq(&it.key, &old.key))
            {
                mem::swap(&mut entry.value, &mut value);
            }
            return;
        }
        // SAFETY: the key is of that kind.
        let entry = Entry { hash, key: unsafe { self.keys.keep(key) }, value };
        let is_full = {
            let entries = self.entries.lock();
            entries.len() == entries.capacity()
        };
        // With room for as many again, the cost of a sweep is spread over as many insertions.
        let room = if is_full { self.count() } else { 0 };
        self.mutations.fetch_add(1, Relaxed);
        let mut entries = self.entries.lock();
        entries.reserve(room, |it| it.hash);
        entries.insert_unique(hash, entry, |it| it.hash);
    }

    fn load_or_sweep(&self, entry: Entry) -> Option<Pair> {
        let pair = entry.clone().load();
        if pair.is_none() {
            self.take_out(&entry);
        }
        pair
    }

    fn take_out(&self, entry: &Entry) -> Option<Entry> {
        let mut entries = self.entries.lock();
        Some(entries.find_entry(entry.hash, |it| Arc::ptr_eq(&it.key, &entry.key)).ok()?.remove().0)
    }

    /// # Safety
    /// The key must be null, or of the table's kind and alive.
    pub unsafe fn remove(&self, key: Item) {
        // SAFETY: the key is of that kind.
        if let Some(pair) = unsafe { self.find(key) } {
            self.mutations.fetch_add(1, Relaxed);
            self.take_out(&pair.entry);
        }
    }

    pub fn clear(&self) {
        self.mutations.fetch_add(1, Relaxed);
        let old = mem::take(&mut *self.entries.lock());
        drop(old);
    }

    fn next_entry(&self, place: &mut usize) -> Option<Entry> {
        let entries = self.entries.lock();
        let (bucket, entry) =
            (*place..entries.num_buckets()).find_map(|it| Some((it, entries.get_bucket(it)?)))?;
        *place = bucket + 1;
        Some(entry.clone())
    }

    /// The first live entry from a place on, which is moved past it.
    pub fn next(&self, place: &mut usize) -> Option<Pair> {
        loop {
            if let Some(pair) = self.next_entry(place)?.load() {
                return Some(pair);
            }
        }
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let mut place = 0;
        std::iter::from_fn(move || self.next(&mut place))
    }

    pub fn count(&self) -> usize {
        let era = weak::era();
        if self.swept_in.load(Acquire) != era {
            let mut place = 0;
            while let Some(entry) = self.next_entry(&mut place) {
                self.load_or_sweep(entry);
            }
            self.swept_in.store(era, Release);
        }
        self.entries.lock().len()
    }
}

/// What a method returns for an entry that may be absent.
pub fn result(pair: Option<Pair>, side: Side) -> AsObject {
    AsObject(pair.map_or(ptr::null_mut(), |pair| pair.hand_out(side)))
}

struct Enumerator {
    owner: Strong,
    class: &'static Subclass<Table>,
    side: Side,
    place: AtomicUsize,
}

static ENUMERATOR: Subclass<Enumerator> =
    Subclass::new(c"ObjrtWeakTableEnumerator", c"NSEnumerator", &ENUMERATOR_METHODS);

static ENUMERATOR_METHODS: Methods = methods! {
    fn c"nextObject"(this) -> AsObject {
        let Some(it) = ENUMERATOR.state(&this) else { return AsObject(ptr::null_mut()) };
        let (owner, mut place) = (it.owner.get(), it.place.load(Relaxed));
        let pair = it.class.state(&owner).and_then(|table| table.next(&mut place));
        it.place.store(place, Relaxed);
        // The whole entry must last, since the caller may go on to ask for the key's value.
        let (key, value) = pair.map_or((ptr::null_mut(), ptr::null_mut()), Pair::hand_out_both);
        AsObject(if let Side::Key = it.side { key } else { value })
    }
    fn c"dealloc"(this) {
        // SAFETY: this is the class's `dealloc`.
        unsafe { ENUMERATOR.dealloc(this) }
    }
};

/// An autoreleased `NSEnumerator` for an instance of the class.
pub fn enumerator(class: &'static Subclass<Table>, owner: Object, side: Side) -> Id {
    let state =
        Enumerator { owner: Strong::retain(owner)?, class, side, place: AtomicUsize::new(0) };
    // SAFETY: the new object's reference is ours.
    unsafe { Strong::adopt(ENUMERATOR.create(state)?) }.autorelease()
}
