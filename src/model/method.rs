//! Methods. Each is a cache entry, so changing its IMP is one store however many classes use it.

use std::hash::BuildHasher;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use hashbrown::HashTable;

use super::{Locked, observer};
use crate::abi::{Class, Entry, EntryKind, Imp, Sel, Text};
use crate::seam;
use crate::selector::{Selector, SelectorFlags};
use crate::sys::fork::Gate;
use crate::sys::futex::spin_until;
use crate::sys::{HASHER, Result, refuse};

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
    Default,
    /// Its name is given to callers as a selector that carries its types.
    TypedName,
}

pub struct MethodSpec {
    pub selector: Selector,
    pub types: Text,
    pub imp: Imp,
    pub kind: MethodKind,
}

impl Method {
    /// The method that a cache entry is, if it is one.
    #[inline]
    pub fn from_entry(entry: &'static Entry) -> Option<Method> {
        // SAFETY: an entry of this kind is the start of a method record.
        (entry.kind == EntryKind::Method).then(|| Method(unsafe { &*entry.as_ptr().cast() }))
    }

    #[inline]
    pub fn entry(self) -> &'static Entry {
        &self.0.entry
    }

    #[inline]
    pub fn selector(self) -> Selector {
        Sel(&self.entry().selector).canonical()
    }

    /// The selector that callers are given.
    pub fn name(self) -> Sel {
        if self.is(MethodKind::TypedName) {
            Sel(&self.entry().selector)
        } else {
            self.selector().into()
        }
    }

    pub fn types(self) -> Text {
        self.entry().selector.types.unwrap_or(Text::new(c""))
    }

    #[inline]
    pub fn imp(self) -> Imp {
        self.entry().imp()
    }

    pub fn owner(self) -> Class {
        self.0.owner
    }

    pub fn is(self, kind: MethodKind) -> bool {
        self.entry().flags.load(Relaxed) == kind as u8
    }

    /// Gives the old IMP back.
    #[inline]
    pub fn set_imp(self, imp: Imp) -> Imp {
        let selector = self.selector();
        if selector.is(SelectorFlags::LAYERED) || selector.is(SelectorFlags::AFFECTS_TRAITS) {
            return self.set_imp_locked(&mut super::lock(), imp);
        }
        self.claim().replace(imp)
    }

    pub fn set_imp_locked(self, lock: &mut Locked, imp: Imp) -> Imp {
        let old = self.claim().replace(self.as_own(imp));
        self.imp_changed(lock);
        old
    }

    pub fn exchange_imps(self, other: Method) {
        let lock = &mut super::lock();
        if self != other {
            let (ours, theirs) = (self.claim(), other.claim());
            ours.replace(self.as_own(theirs.replace(other.as_own(self.imp()))));
            drop((ours, theirs));
            self.imp_changed(lock);
            other.imp_changed(lock);
        }
    }

    fn as_own(self, imp: Imp) -> Imp {
        if self.selector().is(SelectorFlags::LAYERED) {
            seam::without_hooks(self, imp)
        } else {
            imp
        }
    }

    fn imp_changed(self, lock: &mut Locked) {
        if self.selector().is(SelectorFlags::AFFECTS_TRAITS) {
            if self.is(MethodKind::Default) {
                self.entry().flags.store(MethodKind::Ordinary as u8, Relaxed);
            }
            seam::reshaped(lock, self.owner());
        }
    }

    #[inline]
    fn claim(self) -> Claim {
        let (gate, is_imp_locked) = (Gate::enter(), &self.entry().is_imp_locked);
        if is_imp_locked.swap(true, Acquire) {
            spin_until(|| !is_imp_locked.swap(true, Acquire));
        }
        Claim { entry: self.entry(), _gate: gate }
    }
}

/// The sole right to change a method's IMP, so that an exchange loses no other change. Only the
/// holder of the runtime lock has two.
struct Claim {
    entry: &'static Entry,
    _gate: Gate,
}

impl Claim {
    #[inline]
    fn replace(&self, imp: Imp) -> Imp {
        let old = self.entry.imp();
        self.entry.set_imp(imp);
        old
    }
}

impl Drop for Claim {
    #[inline]
    fn drop(&mut self) {
        self.entry.is_imp_locked.store(false, Release);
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
}

const SEARCHED_IN_ORDER: usize = 32;

fn hash(method: &Method) -> u64 {
    HASHER.hash_one(method.selector())
}

impl MethodTable {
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

    pub(super) fn reserve(&mut self, count: usize) {
        self.all.reserve(count);
        if self.all.len() + count > SEARCHED_IN_ORDER {
            self.index.reserve(count, hash);
        }
    }

    pub(super) fn add(&mut self, owner: Class, spec: MethodSpec) -> Method {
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
}

impl Drop for MethodTable {
    fn drop(&mut self) {
        for method in &self.all {
            // SAFETY: `add` leaked it, and its class is being disposed of.
            drop(unsafe { Box::from_raw(ptr::from_ref(method.0).cast_mut()) });
        }
    }
}

impl Class {
    /// The method that this class has or inherits.
    pub fn search(self, lock: &mut Locked, selector: Selector) -> Option<Method> {
        self.ancestry().find_map(|class| class.data(lock).methods.find(selector))
    }

    pub fn methods(self) -> Vec<Method> {
        self.data(&mut super::lock()).methods.newest_first().collect()
    }

    pub fn add_method(self, selector: Selector, imp: Imp, types: Option<Text>) -> Result<()> {
        if self.add_unless_present(selector, imp, types).is_some() {
            refuse!("{} is already implemented", self.describe(selector));
        }
        Ok(())
    }

    /// Gives the old IMP back if the class itself had the method.
    pub fn replace_method(self, selector: Selector, imp: Imp, types: Option<Text>) -> Option<Imp> {
        self.add_unless_present(selector, imp, types).map(|method| method.set_imp(imp))
    }

    fn add_unless_present(
        self,
        selector: Selector,
        imp: Imp,
        types: Option<Text>,
    ) -> Option<Method> {
        let mut lock = super::lock();
        if let Some(present) = self.data(&mut lock).methods.find(selector) {
            return Some(present);
        }
        let added = self.add_method_locked(&mut lock, selector, imp, types);
        drop(lock);
        observer::method_added(added);
        None
    }

    pub fn add_method_locked(
        self,
        lock: &mut Locked,
        selector: Selector,
        imp: Imp,
        types: Option<Text>,
    ) -> Method {
        let types = lock.intern(types.map_or(c"", Text::as_c_str));
        let spec = MethodSpec { selector, types, imp, kind: MethodKind::Ordinary };
        let method = self.data(lock).methods.add(self, spec);
        seam::method_added(lock, self, selector);
        method
    }

    /// `-[Class selector]`, or `+[Class selector]` for a metaclass.
    pub fn describe(self, selector: Selector) -> String {
        format!("{}[{} {selector}]", if self.is_meta() { '+' } else { '-' }, self.visible())
    }
}
