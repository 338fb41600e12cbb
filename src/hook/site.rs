//! A site: the layer for one hooked selector of one class, and all that a hooked call reads.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use super::chain::Chain;
use crate::abi::{Class, Entry, EntryKind, Imp};
use crate::arch;
use crate::dispatch::layer::Layer;
use crate::invocation::Signature;
use crate::model::{Locked, Method};
use crate::selector::Selector;
use crate::sys::hazard::Published;

/// The layer comes first, so that its stub is given the address of the site.
#[repr(C)]
pub struct Site {
    pub layer: Layer,
    signature: AtomicPtr<Signature>,
    /// The class hooks that dispatch meets from this class up to the method.
    pub chain: Published<Chain>,
    /// Some object of exactly this class has hooks of its own on the selector.
    pub has_object_hooks: AtomicBool,
    /// It is no layer, but the IMP of a method that only returns zero.
    pub answers_zero: bool,
    /// What the layer covers while the class has no method.
    forwarding: Entry,
}

impl Site {
    pub fn new(class: Class, selector: Selector, signature: &'static Signature) -> Site {
        Site {
            layer: Layer::new(class, selector, arch::hook_stub),
            signature: AtomicPtr::new(ptr::from_ref(signature).cast_mut()),
            chain: Published::new(),
            has_object_hooks: AtomicBool::new(false),
            answers_zero: false,
            forwarding: Entry::new(
                EntryKind::Missing,
                selector.key(),
                None,
                signature.returning.forward(),
            ),
        }
    }

    /// Points the site at the class's present method. One whose encoding says nothing is taken to
    /// have the types of the method that it overrides.
    pub fn bind(&'static self, lock: &mut Locked, method: Option<Method>) {
        let signature = method
            .and_then(|m| Signature::intern(m.types()).and_then(Signature::require_method).ok());
        signature.into_iter().for_each(|new| self.set_signature(lock, new));
        self.layer.cover(lock, method.map_or(&self.forwarding, Method::entry));
    }

    pub fn set_signature(&self, _: &mut Locked, new: &'static Signature) {
        self.signature.store(ptr::from_ref(new).cast_mut(), Release);
        self.forwarding.set_imp(new.returning.forward());
    }

    #[inline]
    pub fn imp(&self) -> Imp {
        self.layer.covered().imp()
    }

    /// The IMP for a call that is holding `chain`.
    #[inline(always)]
    pub fn imp_for_chain(&self, chain: &Chain) -> Imp {
        chain.method.unwrap_or(self.layer.covered()).imp()
    }

    #[inline]
    pub fn signature(&self) -> &'static Signature {
        // SAFETY: only interned signatures are stored, and those are never freed.
        unsafe { &*self.signature.load(Acquire) }
    }

    #[inline]
    pub fn has_object_hooks(&self) -> bool {
        self.has_object_hooks.load(Relaxed)
    }
}
