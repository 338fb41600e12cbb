//! Gives a method the canonical selector as its `_cmd`, when its caller has another record.
//!
//! Code for Apple's ABI compares selectors by address, so its methods mind. GCC's code, and clang's
//! for gnustep-2.x, send records of their own: aliases. Where the two meet, a send finds a relay in
//! the cache, and a look-up with an alias is given a trampoline. No other call passes through either.
//! The questions that an object is asked about a selector, such as `respondsToSelector:`, get their
//! argument in the canonical form too.

use std::ops::Range;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use super::entrance::{receiver_register, returns_in_registers};
use super::{flush_caches, invalidate};
use crate::abi::{Entry, EntryKind, Imp, LayerRecord};
use crate::arch;
use crate::model::{self, Index, Keyed, Locked, Method};
use crate::selector::{Selector, SelectorFlags, known};
use crate::sys::{OrRecord, trampoline};

/// Something that is made once for each key, and never freed.
struct Made<K, T>(K, T);

impl<K: Eq + std::hash::Hash, T> Keyed for Made<K, T> {
    type Key = K;

    fn key(&self) -> &K {
        &self.0
    }
}

/// By the address of the covered entry, its selector, and its stub.
static RELAYS: Index<Made<(usize, Selector, usize), LayerRecord>> = Index::new();

/// For each stub, by the address of the IMP that they lead to.
static TRAMPOLINES: [Index<Made<usize, Imp>>; arch::CANONICALIZING_STUBS.len()] =
    [const { Index::new() }; _];

/// The addresses of the images for Apple's ABI, whose code minds, by their starts.
static MINDING_CODE: Index<Made<usize, usize>> = Index::new();

/// Says that the code at these addresses minds, whichever method is given it.
pub fn note_minding_code(addresses: Range<usize>) {
    MINDING_CODE.add(&mut model::lock(), Made(addresses.start, addresses.end));
}

/// Comes when a method has been given an IMP.
pub fn follow_imp(lock: &mut Locked, method: Method) {
    let imp = method.imp() as usize;
    if !method.minds_aliases() && MINDING_CODE.newest_first().any(|it| (it.0..it.1).contains(&imp))
    {
        method.start_minding_aliases();
        invalidate(lock, method.owner(), method.selector());
    }
}

/// Which of the stubs suits the method; nothing if its types do not tell.
#[inline]
fn stub_for(method: Method) -> Option<usize> {
    let questions = [
        known::RESPONDS_TO_SELECTOR,
        known::METHOD_SIGNATURE,
        known::FORWARDING_TARGET,
        known::DOES_NOT_RECOGNIZE,
        known::RESOLVE_INSTANCE_METHOD,
        known::RESOLVE_CLASS_METHOD,
    ];
    if questions.contains(&method.selector()) {
        Some(1)
    } else if returns_in_registers(method.types()) {
        Some(0)
    } else {
        Some(receiver_register(method.entry())? * 2)
    }
}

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
    if !method.minds_aliases() || !selector.is(SelectorFlags::SENT_AS_ALIAS) {
        return entry;
    }
    let Some(stub) = stub_for(method) else { return entry };
    let key = (entry.as_ptr().addr(), selector, stub);
    let relay = RELAYS.find(&key).unwrap_or_else(|| {
        let own = Entry::new(EntryKind::Relay, selector.key(), None, arch::RELAY_STUBS[stub]);
        RELAYS.add(
            lock,
            Made(key, LayerRecord { entry: own, covered: AtomicPtr::new(entry.as_ptr()) }),
        )
    });
    relay.1.entry.flags.store(entry.flags.load(Relaxed) & Entry::TELLS_CALLS_APART, Relaxed);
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
    fn add(stub: usize, imp: Imp) -> Option<Imp> {
        let (lock, key) = (&mut model::lock(), imp as usize);
        TRAMPOLINES[stub].find(&key).map(|it| it.1).or_else(|| {
            let code = trampoline::allocate(arch::CANONICALIZING_STUBS[stub], imp as *const ());
            Some(TRAMPOLINES[stub].add(lock, Made(key, code.or_record()?)).1)
        })
    }
    let find = |stub: usize| {
        TRAMPOLINES[stub].find(&(imp as usize)).map(|it| it.1).or_else(|| add(stub, imp))
    };
    stub_for(method).and_then(find).unwrap_or(imp)
}
