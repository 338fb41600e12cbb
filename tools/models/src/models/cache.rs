//! Probes against filling, growth and invalidation.

use std::ptr;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::{NonAtomic, spawn};
use crate::abi::{EMPTY_CACHE, Entry, EntryKind};
use crate::dispatch::cache;
use crate::model::{Pair, lock};
use crate::selector::{Selector, never_called};

static CLASS: Pair = Pair::new(&CLASS, None);
const FIRST: Selector = Selector(0);
const SECOND: Selector = Selector(1);

fn method(selector: Selector) -> &'static Entry {
    Box::leak(Box::new(Entry::new(EntryKind::Method, selector.key(), None, never_called)))
}

fn fill(selector: Selector, entry: &'static Entry) {
    cache::fill(&mut lock(), CLASS.class(), selector, entry);
}

fn hits(selector: Selector, expected: &Entry) -> bool {
    let found = cache::probe(CLASS.class(), selector);
    assert!(found.is_none_or(|found| ptr::eq(found, expected)), "a wrong entry");
    found.is_some()
}

/// A hit sees all that was written before the entry was cached.
fn fill_against_probe(selector: Selector) {
    let (entry, written) = (method(selector), Rc::new(NonAtomic::default()));
    let read = Rc::clone(&written);
    let reader = spawn(move || hits(selector, entry).then(|| assert_eq!(read.get(), 1)));
    written.set(1);
    fill(selector, entry);
    reader();
    assert!(hits(selector, entry));
}

pub fn first_filling() {
    fill_against_probe(FIRST);
}

/// The third colliding entry outgrows the first cache. A probe for an older one hits in either.
pub fn growing() {
    let first = method(FIRST);
    fill(FIRST, first);
    fill(SECOND, method(SECOND));
    let reader = spawn(move || assert!(hits(FIRST, first)));
    fill(Selector(2), method(Selector(2)));
    reader();
    // SAFETY: no cache has been freed, and the class is not used again.
    unsafe {
        assert_ne!((*CLASS.class().cache.load(Acquire)).outgrown, EMPTY_CACHE);
        cache::free_caches(CLASS.class());
    }
}

/// The class's mask is never used on a smaller cache.
pub fn publishing_the_mask() {
    let class = CLASS.class();
    let reader = spawn(move || {
        let mask = class.cache_mask.load(Acquire) as usize;
        // SAFETY: no cache is freed.
        assert!(mask <= unsafe { (*class.cache.load(Acquire)).mask });
    });
    fill(FIRST, method(FIRST));
    reader();
}

/// Evicting moves a colliding entry back. A probe finds that or misses; and no probe that begins
/// after the eviction finds the evicted one, though a third thread is filling.
pub fn invalidating() {
    static IS_EVICTED: AtomicBool = AtomicBool::new(false);
    let (first, second) = (method(FIRST), method(SECOND));
    fill(FIRST, first);
    let written = Rc::new(NonAtomic::default());
    let read = Rc::clone(&written);
    let filler = spawn(move || {
        written.set(1);
        fill(SECOND, second);
    });
    let reader = spawn(move || {
        let was_evicted = IS_EVICTED.load(Acquire);
        assert!(!(hits(FIRST, first) && was_evicted), "a stale entry");
        hits(SECOND, second).then(|| assert_eq!(read.get(), 1));
    });
    cache::evict(&mut lock(), CLASS.class(), FIRST);
    IS_EVICTED.store(true, Release);
    filler();
    reader();
    assert!(hits(SECOND, second) && !hits(FIRST, first));
}
