//! What few objects need: weak references, associations and hooks. It stays where it is until its
//! object dies, and `side_table` finds it.

use std::sync::Arc;

use super::count::Count;
use super::referrers::Referrers;
use crate::abi::Object;
use crate::seam;
use crate::sys::{Lock, Map, OnceBox};

pub struct SideData {
    pub hooks: seam::ObjectHooks,
    /// Used only by an object with no header.
    pub(super) count: Count,
    pub(super) referrers: Lock<Referrers>,
    pub(super) associations: Lock<Map<usize, Association>>,
    /// What is dropped last, once nothing else refers to the object.
    pub dependents: OnceBox<Lock<Vec<Box<dyn Send>>>>,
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
    pub(super) fn new() -> Box<SideData> {
        Box::new(SideData {
            hooks: seam::ObjectHooks::default(),
            count: Count::one(),
            referrers: Lock::default(),
            associations: Lock::default(),
            dependents: OnceBox::default(),
        })
    }
}
