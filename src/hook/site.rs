//! A site: the cache entry for one hooked selector of one class. It lives as long as the class,
//! since a send may have found it just before its last hook went.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use super::chain::Chain;
use super::kept::KeptImps;
use crate::abi::{Class, Entry, EntryKind, Imp};
use crate::arch;
use crate::invocation::Signature;
use crate::model::Method;
use crate::selector::Selector;
use crate::sys::hazard::Published;

#[repr(C)]
pub struct Site {
    pub entry: Entry,
    pub class: Class,
    /// What the cache would hold with no hooks.
    hooked: AtomicPtr<Entry>,
    signature: AtomicPtr<Signature>,
    /// The class hooks that dispatch meets from this class up to the method.
    pub chain: Published<Chain>,
    /// Some object of exactly this class has hooks of its own on the selector.
    pub is_marked: AtomicBool,
    pub kept: KeptImps,
}

impl Site {
    pub fn new(class: Class, selector: Selector, signature: &'static Signature) -> Site {
        Site {
            entry: Entry::new(EntryKind::Hooked, selector.key(), None, arch::hook_stub),
            class,
            hooked: AtomicPtr::new(selector.key().as_ptr()),
            signature: AtomicPtr::new(ptr::from_ref(signature).cast_mut()),
            chain: Published::new(),
            is_marked: AtomicBool::new(false),
            kept: KeptImps::default(),
        }
    }

    pub fn from_entry(entry: &'static Entry) -> &'static Site {
        debug_assert!(entry.kind == EntryKind::Hooked);
        // SAFETY: an entry of this kind is the start of a site.
        unsafe { &*entry.as_ptr().cast() }
    }

    /// Points the site at the class's present method. One whose encoding says nothing is taken to
    /// have the types of the method that it overrides.
    pub fn bind(&self, selector: Selector, method: Option<Method>) {
        let signature = method
            .and_then(|m| Signature::intern(m.types()).and_then(Signature::require_method).ok());
        if let Some(new) = signature {
            self.signature.store(ptr::from_ref(new).cast_mut(), Release);
        }
        self.hooked.store(method.map_or(selector.key(), Method::entry).as_ptr(), Release);
    }

    #[inline]
    pub fn hooked(&self) -> &'static Entry {
        // SAFETY: a method outlives the classes that inherit it.
        unsafe { &*self.hooked.load(Acquire) }
    }

    #[inline]
    pub fn imp(&self) -> Imp {
        self.hooked().imp()
    }

    /// The IMP for a call that is holding `chain`.
    #[inline(always)]
    pub fn imp_after(&self, chain: &Chain) -> Imp {
        chain.method.unwrap_or(self.hooked()).imp()
    }

    #[inline]
    pub fn signature(&self) -> &'static Signature {
        // SAFETY: signatures are never freed.
        unsafe { &*self.signature.load(Acquire) }
    }

    #[inline]
    pub fn is_marked(&self) -> bool {
        self.is_marked.load(Relaxed)
    }
}

/// The entry that a site stands in front of.
pub fn hooked_entry(site: &'static Entry) -> &'static Entry {
    Site::from_entry(site).hooked()
}
