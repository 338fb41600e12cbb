//! What few objects need: weak references, associations and hooks. It stays where it is until its
//! object dies, and `side_table` finds it.

use std::sync::Arc;

use super::count::Count;
use super::referrers::Referrers;
use crate::abi::{Class, Object};
use crate::seam;
use crate::sys::{Lock, Map, OnceBox, SpinLock};

pub struct SideData {
    pub hooks: seam::ObjectHooks,
    /// Used only by an object with no header.
    pub(super) count: Count,
    pub(super) referrers: SpinLock<Referrers>,
    pub(super) associations: SpinLock<Map<usize, Association>>,
    /// The subclasses that were made for this object alone, which its death disposes of.
    pub own_classes: OnceBox<Lock<Vec<Class>>>,
    /// For an object that a search for instances has found, whose owner does not know of that.
    pub(super) class_hold: OnceBox<seam::ClassHold>,
}

/// An associated value. Whoever takes one out passes it to `death::end_association`.
#[must_use]
pub(super) enum Association {
    Assigned(Object),
    /// Owns a reference.
    Retained(Object),
    /// The shares own one reference between them. A getter takes a share under the lock, which
    /// keeps the value alive while the getter retains it.
    Atomic(Arc<Object>),
}

impl SideData {
    /// Whether ending it may run the program's code, or dispose of a class.
    pub(super) fn may_run_code(&self) -> bool {
        let is_owned = |value: &Association| !matches!(value, Association::Assigned(_));
        self.hooks.has_had_any()
            || self.own_classes.get().is_some()
            || self.class_hold.get().is_some()
            || !self.associations.is_vacant() && self.associations.lock().values().any(is_owned)
    }

    #[inline(never)]
    pub(super) fn new() -> Box<SideData> {
        // Allocating first spares building it on the stack and copying it.
        Box::write(
            Box::new_uninit(),
            SideData {
                hooks: seam::ObjectHooks::default(),
                count: Count::one(),
                referrers: SpinLock::default(),
                associations: SpinLock::default(),
                own_classes: OnceBox::default(),
                class_hold: OnceBox::default(),
            },
        )
    }
}
