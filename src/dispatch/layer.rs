//! Layers: code that the runtime runs in front of a method, such as hooks.
//!
//! A layer is a cache entry that takes the place of the method's. The method itself is untouched,
//! so reflection does not list a layer and swizzling cannot remove one.
//!
//! A layer's IMP needs its entry in a scratch register, so a caller that asks for an IMP is given a
//! trampoline. That remembers the IMP that the method had. While the method still has it, a call
//! enters the layer as a send would. Once the method has another, the call runs the remembered IMP
//! alone: a swizzler has stored the trampoline as "the original", and the layer has already run on
//! the way into the swizzler's code.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::{cache, invalidate};
use crate::abi::{Class, Entry, EntryKind, Imp, LayerEntrance, LayerRecord, Sel};
use crate::arch;
use crate::model::{self, Guarded, Index, Keyed, Locked, Method};
use crate::selector::{Selector, SelectorFlags};
use crate::sys::{HASHER, Map, fatal, trampoline};

const ENTRANCE_STUB: [Imp; 1] = [arch::layer_entrance_stub];

/// Lives as long as its class, since a send may have found it just before it was switched off.
#[repr(C)]
pub struct Layer {
    record: LayerRecord,
    pub class: Class,
    /// One for each IMP that the method has had when asked about.
    trampolines: Index<Trampoline>,
}

struct Trampoline {
    /// The address of the method's IMP.
    key: usize,
    code: Imp,
    /// Boxed, since the code is given its address before the trampoline has one.
    _entrance: Box<LayerEntrance>,
}

impl Keyed for Trampoline {
    type Key = usize;

    fn key(&self) -> &usize {
        &self.key
    }
}

impl Drop for Trampoline {
    fn drop(&mut self) {
        trampoline::free::<LayerEntrance>(self.code, &ENTRANCE_STUB);
    }
}

/// Which sends meet a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Off,
    /// Those whose search for the method starts at the layer's class.
    OwnClass,
    /// Also those whose search passes the layer's class.
    Subclasses,
}

type ActiveLayer = (&'static Layer, Reach);

/// The layers that are not off. A class has at most one for a selector.
static ACTIVE: Guarded<Map<(Class, Selector), ActiveLayer>> =
    Guarded::new(Map::with_hasher(HASHER));

impl Layer {
    /// A layer that is off. `stub` is entered with the layer's address in the scratch register.
    pub fn new(class: Class, selector: Selector, stub: Imp) -> Layer {
        selector.set(SelectorFlags::LAYERED);
        let entry = Entry::new(EntryKind::Layer, selector.key(), None, stub);
        let record = LayerRecord { entry, covered: AtomicPtr::new(selector.key().as_ptr()) };
        Layer { record, class, trampolines: Index::new() }
    }

    #[inline]
    pub fn from_entry(entry: &'static Entry) -> Option<&'static Layer> {
        // SAFETY: an entry of this kind is the start of a layer.
        (entry.kind == EntryKind::Layer).then(|| unsafe { &*entry.as_ptr().cast() })
    }

    /// The layer that this very class has switched on for the selector.
    pub fn find(lock: &mut Locked, class: Class, selector: Selector) -> Option<&'static Layer> {
        ACTIVE.open(lock).get(&(class, selector)).map(|&(layer, _)| layer)
    }

    #[inline]
    pub fn selector(&'static self) -> Selector {
        Sel(&self.record.entry.selector).canonical()
    }

    /// What the cache would hold without the layer.
    #[inline]
    pub fn covered(&self) -> &'static Entry {
        // SAFETY: it is a selector, or a method that outlives the classes that inherit it.
        unsafe { &*self.record.covered.load(Acquire) }
    }

    pub fn cover(&'static self, _: &mut Locked, method: Option<Method>) {
        let entry = method.map_or(self.selector().key(), Method::entry);
        self.record.covered.store(entry.as_ptr(), Release);
    }

    pub fn set_reach(&'static self, lock: &mut Locked, reach: Reach) {
        let (active, key) = (ACTIVE.open(lock), (self.class, self.selector()));
        let old = match reach {
            Reach::Off => active.remove(&key),
            _ => active.insert(key, (self, reach)),
        };
        let old = old.map_or(Reach::Off, |(_, reach)| reach);
        if old == reach {
            return;
        }
        if [old, reach].contains(&Reach::Subclasses) || key.1.is(SelectorFlags::AFFECTS_TRAITS) {
            invalidate(lock, self.class, self.selector());
        } else {
            cache::evict(lock, self.class, self.selector());
        }
    }

    /// An IMP that anyone can store and call.
    #[inline(always)]
    pub(super) fn callable_imp(&'static self) -> Imp {
        let imp = self.covered().imp();
        self.trampolines.find(&(imp as usize)).unwrap_or_else(|| self.add_trampoline(imp)).code
    }

    #[cold]
    #[inline(never)]
    fn add_trampoline(&'static self, imp: Imp) -> &'static Trampoline {
        let (lock, key) = (&mut model::lock(), imp as usize);
        self.trampolines.find(&key).unwrap_or_else(|| {
            let entrance = Box::new(LayerEntrance { layer: &self.record, imp });
            // Giving the method's own IMP instead would skip a layer that may guard something.
            let code = trampoline::allocate(ENTRANCE_STUB[0], &raw const *entrance)
                .unwrap_or_else(|e| fatal(e));
            self.trampolines.add(lock, Trampoline { key, code, _entrance: entrance })
        })
    }
}

/// The classes that a search passes on its way from `class` to the method, both ends included.
pub fn search_path(class: Class, method: Option<Method>) -> impl Iterator<Item = Class> {
    let end = method.map_or(class, Method::owner).superclass();
    class.ancestry().take_while(move |&passed| Some(passed) != end)
}

/// What the cache of `class` should hold for a method that it has or inherits.
pub(super) fn entry_for(lock: &mut Locked, class: Class, method: Method) -> &'static Entry {
    let active = ACTIVE.open(lock);
    let found = search_path(class, Some(method)).find_map(|passed| {
        let &(layer, reach) = active.get(&(passed, method.selector()))?;
        (reach == Reach::Subclasses || passed == class).then_some(layer)
    });
    let Some(layer) = found else { return method.entry() };
    layer.cover(lock, Some(method));
    &layer.record.entry
}

/// When a swizzler puts its "original" back, the method gets its old IMP and not the trampoline.
pub(super) fn unwrap_imp(_: &mut Locked, method: Method, imp: Imp) -> Imp {
    if !method.selector().is(SelectorFlags::LAYERED) {
        return imp;
    }
    let context = trampoline::context::<LayerEntrance>(imp, &ENTRANCE_STUB);
    // SAFETY: that is the context of such a trampoline, which is freed only under the runtime lock.
    let entrance = context.map(|entrance| unsafe { &*entrance });
    entrance
        .filter(|entrance| entrance.layer.covered.load(Acquire) == method.entry().as_ptr())
        .map_or(imp, |entrance| entrance.imp)
}
