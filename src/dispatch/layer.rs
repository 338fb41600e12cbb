//! Layers: code that the runtime runs in front of a method, such as hooks.
//!
//! A layer is a cache entry that takes the place of the method's. The method itself is untouched,
//! so reflection does not list a layer and swizzling cannot remove one.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::entrance::{self, Entrance, EntranceUse};
use super::{cache, invalidate, version};
use crate::abi::{Class, Entry, EntryKind, Imp, LayerRecord, Sel};
use crate::model::{self, Guarded, Index, Locked, Method};
use crate::selector::{Selector, SelectorFlags};
use crate::sys::{HASHER, Map};

/// Lives as long as its class, since a send may have found it just before it was switched off.
#[repr(C)]
pub struct Layer {
    record: LayerRecord,
    pub class: Class,
    /// One for each IMP that the method has had when asked about.
    entrances: Index<EntranceUse>,
    /// Null, or the layer that takes this one's place in caches.
    for_messages: AtomicPtr<Layer>,
    /// The layer whose place this one takes.
    plain: Option<&'static Layer>,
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

/// Adds the layers that are wanted on the way from a class to its method, or to the lack of one.
pub type Placer = fn(&mut Locked, Class, Selector, Option<Method>);

/// Is asked before each cache is filled, so that a layer need not exist until a send can meet it.
static PLACER: Guarded<Option<Placer>> = Guarded::new(None);

/// The caller must empty the caches for which the placer has something new.
pub fn set_placer(lock: &mut Locked, placer: Option<Placer>) {
    *PLACER.open(lock) = placer;
}

pub(super) fn placer(lock: &mut Locked) -> Option<Placer> {
    *PLACER.open(lock)
}

impl Layer {
    /// A layer that is off. `stub` is entered with the layer's address in the scratch register.
    pub fn new(class: Class, selector: Selector, stub: Imp) -> Layer {
        selector.set(SelectorFlags::LAYERED);
        let entry = Entry::new(EntryKind::Layer, selector.key(), None, stub);
        let record = LayerRecord { entry, covered: AtomicPtr::new(selector.key().as_ptr()) };
        Layer {
            record,
            class,
            entrances: Index::new(),
            for_messages: AtomicPtr::default(),
            plain: None,
        }
    }

    /// Makes this one a second layer for the class and selector of `plain`. It has no reach and no
    /// entrance of its own, and is not met until `admit` is called.
    ///
    /// # Safety
    /// `plain` must last as long as this layer.
    pub unsafe fn make_second_to(&mut self, plain: &'static Layer) {
        self.plain = Some(plain);
        *self.record.entry.flags.get_mut() = Entry::TELLS_CALLS_APART;
    }

    /// From now on, messages meet `second`.
    ///
    /// # Safety
    /// `second` must last as long as this layer.
    pub unsafe fn admit(&'static self, lock: &mut Locked, second: &'static Layer) {
        if self.for_messages.swap(ptr::from_ref(second).cast_mut(), Release).is_null() {
            self.tell_calls_apart(lock);
            invalidate(lock, self.class, self.selector());
        }
    }

    /// Whether it is such a second layer, which no `super` send meets.
    #[inline]
    pub fn is_for_messages(&self) -> bool {
        self.plain.is_some()
    }

    /// From now on, `super` sends and looked-up IMPs come to the layer by way of `arrival`.
    pub fn tell_calls_apart(&'static self, lock: &mut Locked) {
        if !self.tells_calls_apart() {
            self.record.entry.flags.store(Entry::TELLS_CALLS_APART, Relaxed);
            self.entrances.newest_first().for_each(EntranceUse::choose_at_each_call);
            // A cached relay has a copy of the flag.
            if self.selector().is(SelectorFlags::SENT_AS_ALIAS) {
                invalidate(lock, self.class, self.selector());
            }
        }
    }

    #[inline]
    pub(super) fn tells_calls_apart(&self) -> bool {
        self.record.entry.flags.load(Relaxed) & Entry::TELLS_CALLS_APART != 0
    }

    #[inline]
    pub(super) fn plain(&'static self) -> &'static Layer {
        self.plain.unwrap_or(self)
    }

    #[inline]
    pub(super) fn for_messages(&'static self) -> &'static Layer {
        // SAFETY: `admit` was given a layer that lasts as long as this one.
        unsafe { self.for_messages.load(Acquire).as_ref() }.unwrap_or(self)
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
        // SAFETY: `cover` was given an entry that lasts as long as the layer's class.
        unsafe { &*self.record.covered.load(Acquire) }
    }

    /// # Safety
    /// The entry must last as long as the layer's class.
    pub unsafe fn cover(&'static self, _: &mut Locked, entry: &'static Entry) {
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
            version::raise();
        }
    }

    /// An IMP that anyone can store and call.
    #[inline(always)]
    pub(super) fn callable_imp(&'static self) -> Imp {
        let imp = self.covered().imp();
        self.entrances.find(&(imp as usize)).unwrap_or_else(|| self.add_entrance(imp)).code
    }

    #[cold]
    #[inline(never)]
    fn add_entrance(&'static self, imp: Imp) -> &'static EntranceUse {
        let lock = &mut model::lock();
        self.entrances.find(&(imp as usize)).unwrap_or_else(|| {
            let user = (self.class, self.selector());
            let new = EntranceUse::new(lock, (&self.record, user), (self.covered(), imp));
            if self.tells_calls_apart() {
                new.choose_at_each_call();
            }
            self.entrances.add(lock, new)
        })
    }

    /// Whether that is the IMP that a look-up would give now.
    pub(super) fn is_entered_by(&self, entrance: &Entrance) -> bool {
        self.entrances.find(&(self.covered().imp() as usize)).is_some_and(|it| it.is_of(entrance))
    }

    pub fn entry(&self) -> &Entry {
        &self.record.entry
    }
}

/// The classes that a search passes on its way from `class` to the method, both ends included. With no
/// method, it passes them all.
pub fn search_path(class: Class, method: Option<Method>) -> impl Iterator<Item = Class> {
    let end = method.and_then(|method| method.owner().superclass());
    class.ancestry().take_while(move |&passed| Some(passed) != end)
}

/// The first layer on the way from `class` to the method that it has, inherits or lacks.
#[inline]
pub(super) fn first_met(
    lock: &mut Locked,
    class: Class,
    selector: Selector,
    method: Option<Method>,
) -> Option<&'static Layer> {
    if !selector.is(SelectorFlags::LAYERED) {
        return None;
    }
    let active = ACTIVE.open(lock);
    let layer = search_path(class, method).find_map(|passed| {
        let &(layer, reach) = active.get(&(passed, selector))?;
        (reach == Reach::Subclasses || passed == class).then_some(layer)
    })?;
    if let Some(method) = method {
        // SAFETY: the method is of the layer's class or a superclass, which outlives that class.
        unsafe { layer.cover(lock, method.entry()) };
    }
    Some(layer)
}

/// When a swizzler puts its "original" back, the method gets its old IMP and not the trampoline.
pub(super) fn unwrap_imp(lock: &mut Locked, method: Method, imp: Imp) -> Imp {
    if !method.selector().is(SelectorFlags::LAYERED) {
        return imp;
    }
    entrance::remembered_imp(lock, method.entry(), imp).unwrap_or(imp)
}
