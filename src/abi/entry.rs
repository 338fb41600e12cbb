//! Selector records, and the entries that a method cache points at.
//!
//! An entry starts like a selector record, and a canonical selector is itself the entry that says
//! "no such method". So a cached absence takes no memory, and a method can serve as a typed
//! selector.

use std::mem::{self, offset_of};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8};

use super::Text;

/// A method's code. It must be cast to its real type before it is called.
pub type Imp = unsafe extern "C-unwind" fn();

/// What a `SEL` points at. Compilers emit one for each use, so only the keys may be compared.
#[repr(C)]
pub struct SelectorRecord {
    /// The canonical selector of this name.
    pub(crate) key: *const Entry,
    pub(crate) types: Option<Text>,
}

// SAFETY: a record never changes once it is in use.
unsafe impl Sync for SelectorRecord {}
// SAFETY: a record never changes once it is in use, and belongs to no thread.
unsafe impl Send for SelectorRecord {}

/// A selector as callers pass it: canonical, or any other record with the same key.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Sel(pub(crate) &'static SelectorRecord);

#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Method,
    /// The entry is the canonical selector, and its IMP forwards.
    Missing,
    /// The entry starts a [`LayerRecord`]. Its IMP finds the entry in a scratch register, so only a
    /// send or a trampoline can jump to it.
    Layer,
    /// The entry starts a [`LayerRecord`]. It passes the canonical selector on to the covered entry.
    Relay,
    /// The entry starts a view of a method, and is never in a cache.
    View,
}

#[repr(C)]
pub struct Entry {
    pub selector: SelectorRecord,
    imp: AtomicPtr<()>,
    pub kind: EntryKind,
    /// Their meaning depends on the kind.
    pub flags: AtomicU8,
    /// A method has had its IMP replaced.
    pub is_swizzled: AtomicBool,
}

impl Entry {
    pub const IMP_OFFSET: usize = offset_of!(Entry, imp);
    /// A flag of a layer or a relay, which no other entry has: a `super` send must not jump to it.
    pub const TELLS_CALLS_APART: u8 = 1 << 7;

    pub const fn new(kind: EntryKind, key: *const Entry, types: Option<Text>, imp: Imp) -> Entry {
        let (selector, flags) = (SelectorRecord { key, types }, AtomicU8::new(0));
        Entry {
            selector,
            imp: AtomicPtr::new(imp as *mut ()),
            kind,
            flags,
            is_swizzled: AtomicBool::new(false),
        }
    }

    #[inline]
    pub fn imp(&self) -> Imp {
        // SAFETY: `new` and `set_imp` store nothing but IMPs.
        unsafe { mem::transmute::<*mut (), Imp>(self.imp.load(Acquire)) }
    }

    #[inline]
    pub fn set_imp(&self, imp: Imp) {
        self.imp.store(imp as *mut (), Release);
    }

    #[inline]
    pub fn as_ptr(&self) -> *mut Entry {
        ptr::from_ref(self).cast_mut()
    }
}

/// The part of a layer of dispatch that assembly reads.
#[repr(C)]
pub struct LayerRecord {
    pub entry: Entry,
    /// What the cache would hold without the layer.
    pub covered: AtomicPtr<Entry>,
}

/// The context of a trampoline that enters a layer, for as long as the covered method has `imp`.
/// Once it has another IMP, the trampoline goes straight to `imp`.
#[repr(C)]
pub struct LayerEntrance {
    pub layer: AtomicPtr<LayerRecord>,
    pub imp: Imp,
}
