//! Methods. Each is a cache entry, so changing its IMP is one store however many classes use it.

use std::ffi::CStr;
use std::hash::BuildHasher;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;

use super::{Locked, revision, typing};
use crate::abi::{Class, ClassFlags, Entry, EntryKind, Imp, Sel, Text};
use crate::selector::Selector;
use crate::sys::{HASHER, Lock, Map};

#[repr(C)]
pub struct MethodRecord {
    entry: Entry,
    owner: Class,
}

/// A method, which lives as long as its class.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Method(&'static MethodRecord);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MethodKind {
    Ordinary,
    /// A built-in method that still has its first IMP, so the runtime may do its work directly.
    Default = 1,
    /// Its name is given to callers as a selector that carries its types.
    TypedName = 2,
    /// Its code compares selectors by address, so its `_cmd` is always the canonical one.
    CanonicalName = 4,
}

/// The bit that a method of any kind has once its code compares selectors by address.
const MINDS_ALIASES: u8 = MethodKind::CanonicalName as u8;

/// What a method of any kind may come to have.
#[derive(Clone, Copy)]
pub enum MethodMark {
    /// The program has been given its present IMP.
    ImpTaken = 8,
    /// It takes the place of the inherited method, whose IMP it calls with no send.
    Wrapper = 16,
}

const MARKS: u8 = MINDS_ALIASES | MethodMark::ImpTaken as u8 | MethodMark::Wrapper as u8;

pub struct MethodSpec {
    pub selector: Selector,
    pub types: Text,
    pub imp: Imp,
    pub kind: MethodKind,
}

/// What each swizzled method's IMP was at first, by the address of its entry. That code may still
/// run, and backtraces name it after the method.
static FIRST_IMPS: Lock<Map<usize, Imp>> = Lock::new(Map::with_hasher(HASHER));

impl Method {
    /// The method that a cache entry is, if it is one.
    #[inline]
    pub(crate) fn from_entry(entry: &'static Entry) -> Option<Method> {
        // SAFETY: an entry of this kind is the start of a method record.
        (entry.kind == EntryKind::Method).then(|| Method(unsafe { &*entry.as_ptr().cast() }))
    }

    #[inline]
    pub(crate) fn entry(self) -> &'static Entry {
        &self.0.entry
    }

    #[inline]
    pub(crate) fn selector(self) -> Selector {
        Sel(&self.entry().selector).canonical()
    }

    /// The selector that callers are given.
    pub(crate) fn name(self) -> Sel {
        if self.is(MethodKind::TypedName) {
            // SAFETY: only compiled classes have such methods, and they are never freed.
            unsafe { Sel(&self.entry().selector).note_alias() }
        } else {
            self.selector().into()
        }
    }

    pub(crate) fn types(self) -> Text {
        self.entry().selector.types.unwrap_or(Text::new(c""))
    }

    pub(crate) fn types_c_str(self) -> &'static CStr {
        // SAFETY: a method's types are interned, or in an image that is never unloaded.
        unsafe { self.types().into_static() }
    }

    #[inline]
    pub(crate) fn imp(self) -> Imp {
        self.entry().imp()
    }

    /// The IMP that the method was made with.
    pub(crate) fn first_imp(self) -> Imp {
        // A first change is recorded before it is made, so the IMP is read before the record.
        let present = self.imp();
        if !self.entry().is_swizzled.load(Relaxed) {
            return present;
        }
        FIRST_IMPS.lock().get(&self.entry().as_ptr().addr()).copied().unwrap_or(present)
    }

    pub(crate) fn owner(self) -> Class {
        self.0.owner
    }

    pub(crate) fn is(self, kind: MethodKind) -> bool {
        self.entry().flags.load(Relaxed) & !MARKS == kind as u8
    }

    #[inline]
    pub(crate) fn has_mark(self, mark: MethodMark) -> bool {
        self.entry().flags.load(Relaxed) & mark as u8 != 0
    }

    pub(crate) fn mark(self, mark: MethodMark) {
        self.entry().flags.fetch_or(mark as u8, Relaxed);
    }

    #[inline]
    pub(crate) fn minds_aliases(self) -> bool {
        self.entry().flags.load(Relaxed) & MINDS_ALIASES != 0
    }

    pub(crate) fn start_minding_aliases(self) {
        self.entry().flags.fetch_or(MINDS_ALIASES, Relaxed);
    }

    /// The method has been given another IMP, so it is no longer the default.
    pub(crate) fn end_default(self) {
        self.entry().flags.fetch_and(!(MethodKind::Default as u8), Relaxed);
    }

    /// Gives the old IMP back. The lock keeps an exchange from losing another change.
    pub(crate) fn replace_imp(self, _: &mut Locked, imp: Imp) -> Imp {
        let (entry, old) = (self.entry(), self.imp());
        if !entry.is_swizzled.load(Relaxed) {
            FIRST_IMPS.lock().insert(entry.as_ptr().addr(), old);
            entry.is_swizzled.store(true, Relaxed);
        }
        if self.has_mark(MethodMark::ImpTaken) {
            entry.flags.fetch_and(!(MethodMark::ImpTaken as u8), Relaxed);
        }
        entry.set_imp(imp);
        revision::note_change();
        old
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Method) -> bool {
        ptr::eq(self.0, other.0)
    }
}

/// The methods of one class, which it owns.
#[derive(Default)]
pub struct MethodTable {
    /// In the order added, with those that a category has replaced.
    all: Vec<Method>,
    /// Empty while the list is short enough to search.
    index: HashTable<Method>,
    /// A send or a program may still have one of these in hand.
    removed: Option<Box<MethodTable>>,
}

const SEARCHED_IN_ORDER: usize = 32;

fn hash(method: &Method) -> u64 {
    HASHER.hash_one(method.selector())
}

impl MethodTable {
    pub const LIST_OFFSET: usize = std::mem::offset_of!(MethodTable, all);

    pub fn find(&self, selector: Selector) -> Option<Method> {
        let is_named = |method: &Method| method.selector() == selector;
        if self.index.is_empty() {
            return self.newest_first().find(is_named);
        }
        self.index.find(HASHER.hash_one(selector), is_named).copied()
    }

    pub fn newest_first(&self) -> impl ExactSizeIterator<Item = Method> {
        self.all.iter().rev().copied()
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = Method> {
        self.all.iter().copied()
    }

    pub(super) fn reserve(&mut self, count: usize) {
        self.all.reserve(count);
        if self.all.len() + count > SEARCHED_IN_ORDER {
            self.index.reserve(count, hash);
        }
    }

    pub fn add(&mut self, owner: Class, spec: MethodSpec) -> Method {
        let entry = Entry::new(EntryKind::Method, spec.selector.key(), Some(spec.types), spec.imp);
        entry.flags.store(spec.kind as u8, Relaxed);
        let method = Method(Box::leak(Box::new(MethodRecord { entry, owner })));
        self.all.push(method);
        if self.all.len() > SEARCHED_IN_ORDER {
            let unindexed = if self.index.is_empty() { 0 } else { self.all.len() - 1 };
            for &new in &self.all[unindexed..] {
                self.index
                    .entry(hash(&new), |old| old.selector() == new.selector(), hash)
                    .insert(new);
            }
        }
        method
    }

    /// Takes out those that a category has replaced too.
    pub fn remove(&mut self, selector: Selector) {
        let named = self.all.extract_if(.., |it| it.selector() == selector);
        self.removed.get_or_insert_default().all.extend(named);
        self.index.retain(|it| it.selector() != selector);
        if self.all.len() <= SEARCHED_IN_ORDER {
            self.index.clear();
        }
        revision::note_change();
    }
}

impl Drop for MethodTable {
    fn drop(&mut self) {
        for method in &self.all {
            if method.entry().is_swizzled.load(Relaxed) {
                FIRST_IMPS.lock().remove(&method.entry().as_ptr().addr());
            }
            // SAFETY: `add` leaked it, and its class is being disposed of.
            drop(unsafe { Box::from_raw(ptr::from_ref(method.0).cast_mut()) });
        }
    }
}

impl Class {
    /// The method that this class has or inherits.
    pub(crate) fn search(self, lock: &mut Locked, selector: Selector) -> Option<Method> {
        self.ancestry().find_map(|class| class.data(lock).methods.find(selector))
    }

    /// `read` runs under the runtime lock.
    pub(crate) fn read_methods<T>(self, read: impl FnOnce(&MethodTable) -> T) -> T {
        read(&self.data(&mut super::lock()).methods)
    }

    /// Stores a method. Caches and hooks are not told: `change::add_method` does that.
    pub(crate) fn store_method(
        self,
        lock: &mut Locked,
        selector: Selector,
        imp: Imp,
        types: Option<Text>,
    ) -> Method {
        let types = lock.intern(types.as_ref().map_or(c"", Text::c_str));
        let spec = MethodSpec { selector, types, imp, kind: MethodKind::Ordinary };
        let method = self.data(lock).methods.add(self, spec);
        self.note_typings(lock, 1);
        revision::note_change();
        method
    }

    /// Notes the types of a registered class's newest methods. Built-in ones are left out, so that
    /// they dispute none of a Foundation's.
    #[inline]
    pub(crate) fn note_typings(self, lock: &mut Locked, count: usize) {
        if typing::is_noting(lock) && self.is(ClassFlags::REGISTERED) && self.has_data() {
            let methods = self.data(lock).methods.newest_first().take(count);
            let ordinary = methods.filter(|it| it.is(MethodKind::Ordinary) || it.minds_aliases());
            let uses: Vec<_> = ordinary.map(|method| (method.selector(), method.types())).collect();
            typing::note(lock, uses);
        }
    }

    /// `-[Class selector]`, or `+[Class selector]` for a metaclass.
    pub(crate) fn describe(self, selector: Selector) -> String {
        format!("{}[{} {selector}]", if self.is_meta() { '+' } else { '-' }, self.visible())
    }

    /// What to add to the reason for a missing method, if the class was never registered.
    pub(crate) fn registration_hint(self) -> String {
        if self.is(ClassFlags::REGISTERED) {
            return String::new();
        }
        format!("; {self} is not registered: call objc_registerClassPair")
    }
}
