//! Gives a method the canonical selector as its `_cmd`, when its caller has another record.
//!
//! Only some methods mind, and only some compilers' code has such records. Where the two meet, a send
//! finds a relay in the cache, and a look-up with such a record is given a trampoline. No other
//! call passes through either.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use super::entrance::receiver_register;
use super::flush_caches;
use crate::abi::{Entry, EntryKind, Imp, LayerRecord};
use crate::arch;
use crate::model::{self, Index, Keyed, Locked, Method, MethodKind};
use crate::selector::{Selector, SelectorFlags};
use crate::sys::{OrRecord, trampoline};

/// Something that is made once for each key, and never freed.
struct Made<K, T>(K, T);

impl<K: Eq + std::hash::Hash, T> Keyed for Made<K, T> {
    type Key = K;

    fn key(&self) -> &K {
        &self.0
    }
}

/// By the address of the covered entry, its selector, and its receiver's register.
static RELAYS: Index<Made<(usize, Selector, usize), LayerRecord>> = Index::new();

/// By the address of the IMP that each leads to.
static TRAMPOLINES: Index<Made<usize, Imp>> = Index::new();

/// Comes before code that sends these selectors as aliases runs beside methods that mind.
pub fn expect_aliases(selectors: impl Iterator<Item = Selector>) {
    let (lock, mut is_any_cached) = (model::lock(), false);
    for selector in selectors.filter(|it| !it.is(SelectorFlags::SENT_AS_ALIAS)) {
        selector.set(SelectorFlags::SENT_AS_ALIAS);
        is_any_cached |= selector.is(SelectorFlags::CACHED);
    }
    drop(lock);
    if is_any_cached {
        flush_caches(None);
    }
}

/// What to cache in place of `entry`, which is the method or a layer in front of it.
pub(super) fn in_front_of(
    lock: &mut Locked,
    method: Method,
    entry: &'static Entry,
) -> &'static Entry {
    let selector = method.selector();
    let is_needed =
        method.is(MethodKind::CanonicalName) && selector.is(SelectorFlags::SENT_AS_ALIAS);
    let Some(register) = is_needed.then(|| receiver_register(method.entry())).flatten() else {
        return entry;
    };
    let key = (entry.as_ptr().addr(), selector, register);
    let relay = RELAYS.find(&key).unwrap_or_else(|| {
        let own = Entry::new(EntryKind::Relay, selector.key(), None, arch::RELAY_STUBS[register]);
        RELAYS.add(
            lock,
            Made(key, LayerRecord { entry: own, covered: AtomicPtr::new(entry.as_ptr()) }),
        )
    });
    &relay.1.entry
}

/// The entry itself, unless it is a relay.
#[inline]
pub(super) fn behind(entry: &'static Entry) -> &'static Entry {
    if entry.kind != EntryKind::Relay {
        return entry;
    }
    // SAFETY: an entry of this kind starts a record, and is cached only while what it covers lives.
    unsafe { &*(*entry.as_ptr().cast::<LayerRecord>()).covered.load(Relaxed) }
}

/// An IMP that calls `imp`, which leads to the method, with the canonical selector.
#[inline]
pub(super) fn trampoline_to(method: Method, imp: Imp) -> Imp {
    #[cold]
    fn add(method: Method, imp: Imp) -> Option<Imp> {
        let (lock, key) = (&mut model::lock(), imp as usize);
        TRAMPOLINES.find(&key).map(|it| it.1).or_else(|| {
            let stub = arch::CANONICALIZING_STUBS[receiver_register(method.entry())?];
            let code = trampoline::allocate(stub, imp as *const ()).or_record()?;
            Some(TRAMPOLINES.add(lock, Made(key, code)).1)
        })
    }
    TRAMPOLINES.find(&(imp as usize)).map(|it| it.1).or_else(|| add(method, imp)).unwrap_or(imp)
}
