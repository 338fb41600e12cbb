//! The protocols that a class adopts, and the set of all that it thereby conforms to.
//!
//! The set is worked out at the first question, and then answers with no lock. It is worked out
//! again if a protocol has since gained a parent.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::{Index, Locked, Protocol, protocol};
use crate::abi::Class;
use crate::sys::{Result, refuse};

#[derive(Default)]
pub struct Conformance {
    protocols: Index<Protocol>,
    /// The [`protocol::generation`] for which the set is complete.
    generation: AtomicUsize,
}

impl Conformance {
    #[inline]
    fn is_complete(&self) -> bool {
        self.generation.load(Acquire) == protocol::generation()
    }

    #[inline]
    fn has(&self, protocol: Protocol) -> bool {
        self.protocols.find(&protocol.name()).is_some()
    }

    /// Keeps a complete set so. It has the ancestors of each member, so the walk stops at those.
    pub(super) fn extend(&self, lock: &mut Locked, protocol: Protocol) {
        if !self.is_complete() {
            return;
        }
        let mut pending = vec![protocol];
        while let Some(next) = pending.pop() {
            if !self.has(next) {
                self.protocols.add(lock, next);
                pending.extend(next.parents(lock));
            }
        }
    }
}

impl Class {
    /// Those that the class itself adopts.
    pub(crate) fn protocols(self) -> &'static Index<Protocol> {
        &self.declarations().protocols
    }

    /// The same, oldest first, for a holder of the runtime lock.
    pub(super) fn protocols_locked(self, lock: &mut Locked) -> Vec<Protocol> {
        self.declarations_locked(lock).protocols.oldest_first().into_iter().copied().collect()
    }

    /// Looks at this class alone, not at its superclasses.
    #[inline]
    pub(crate) fn conforms_to(self, protocol: Protocol) -> bool {
        let conformance = &self.declarations().conformance;
        if !conformance.is_complete() {
            self.complete_conformance(&mut super::lock());
        }
        conformance.has(protocol)
    }

    #[cold]
    fn complete_conformance(self, lock: &mut Locked) {
        let conformance = &self.declarations_locked(lock).conformance;
        let adopted = self.protocols_locked(lock);
        for protocol in Protocol::with_ancestors(lock, &adopted) {
            if !conformance.has(protocol) {
                conformance.protocols.add(lock, protocol);
            }
        }
        conformance.generation.store(protocol::generation(), Release);
    }

    pub(crate) fn add_protocol(self, protocol: Protocol) -> Result<()> {
        let lock = &mut super::lock();
        let conformance = &self.declarations_locked(lock).conformance;
        if !conformance.is_complete() {
            self.complete_conformance(lock);
        }
        if conformance.has(protocol) {
            refuse!("class {self} already conforms to {protocol}");
        }
        protocol.note_adopter(lock);
        self.declarations_locked(lock).protocols.add(lock, protocol);
        conformance.extend(lock, protocol);
        Ok(())
    }
}
