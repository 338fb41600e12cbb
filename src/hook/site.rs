//! A site: the layer for one hooked selector of one class, and all that a hooked call reads.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use super::chain::Chain;
use super::stub::hook_stub;
use crate::abi::{Class, Entry, EntryKind};
use crate::arch::seldom;
use crate::dispatch::layer::Layer;
use crate::invocation::{Family, Signature};
use crate::model::{Locked, Method};
use crate::selector::Selector;
use crate::sys::hazard::Published;

/// The layer comes first, so that its stub is given the address of the site.
#[repr(C)]
pub struct Site {
    pub layer: Layer,
    pub(super) signature: AtomicPtr<Signature>,
    /// What the selector says of references, if the method returns an object.
    family: Family,
    /// The class hooks that dispatch meets from this class up to the method.
    pub chain: Published<Chain>,
    /// Some object of exactly this class has hooks of its own on the selector.
    pub has_object_hooks: AtomicBool,
    /// What the layer covers while the class has no method.
    forwarding: Entry,
}

impl Site {
    pub fn new(class: Class, selector: Selector, signature: &'static Signature) -> Site {
        Site {
            layer: Layer::new(class, selector, hook_stub),
            signature: AtomicPtr::new(ptr::from_ref(signature).cast_mut()),
            chain: Published::new(),
            has_object_hooks: AtomicBool::new(false),
            family: Family::by_name(selector, class.is_meta()),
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
    ///
    /// # Safety
    /// The method must last as long as the site's class.
    pub unsafe fn bind(&'static self, lock: &mut Locked, method: Option<Method>) {
        if let Some(method) = method
            && method.types().first_byte() != 0
            && let Ok(signature) = Signature::of_hooked(method.types(), method.selector())
        {
            self.set_signature(lock, signature);
        }
        // SAFETY: the method outlives the site's class, and the other entry is the site's own.
        unsafe { self.layer.cover(lock, method.map_or(&self.forwarding, Method::entry)) };
    }

    pub fn set_signature(&self, _: &mut Locked, new: &'static Signature) {
        self.signature.store(ptr::from_ref(new).cast_mut(), Release);
        self.forwarding.set_imp(new.returning.forward());
    }

    #[inline]
    pub fn family(&self) -> Family {
        if seldom(self.family != Family::None) {
            return self.family.if_returning_object(self.signature());
        }
        Family::None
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
