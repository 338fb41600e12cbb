//! Something that a reader uses but does not keep alive, such as the receiver of a hooked call.
//!
//! A reader's subject is normally in its hazard slot, where `hazard::clear_subject` finds it. That
//! of a reader with no slot is listed by address, so that no search grows with the open calls.

use std::collections::BTreeSet;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::Lock;

#[derive(Default)]
pub struct Subject {
    /// Zero once it has gone.
    address: AtomicUsize,
    is_listed: bool,
}

#[repr(align(64))]
struct Shard {
    is_occupied: AtomicBool,
    /// Each address with the place of a `Subject` that has it.
    subjects: Lock<BTreeSet<(usize, usize)>>,
}

fn shard(address: usize) -> &'static Shard {
    static SHARDS: [Shard; 61] = [const {
        Shard { is_occupied: AtomicBool::new(false), subjects: Lock::new(BTreeSet::new()) }
    }; _];
    &SHARDS[address % SHARDS.len()]
}

impl Shard {
    fn change(&self, change: impl FnOnce(&mut BTreeSet<(usize, usize)>)) {
        let mut subjects = self.subjects.lock();
        change(&mut subjects);
        self.is_occupied.store(!subjects.is_empty(), Relaxed);
    }
}

impl Subject {
    /// For a reader with no slot. Only a reader's box may hold it, since it must not move once set.
    pub(super) fn listed() -> Subject {
        Subject { address: AtomicUsize::new(0), is_listed: true }
    }

    #[inline(always)]
    pub fn has_gone(&self) -> bool {
        self.address.load(Relaxed) == 0
    }

    /// Only its reader calls this.
    pub fn set(&self, address: usize) {
        if self.is_listed { self.relist(address) } else { self.set_in_slot(address) }
    }

    #[inline(always)]
    pub(super) fn set_in_slot(&self, address: usize) {
        self.address.store(address, Relaxed);
    }

    fn relist(&self, new: usize) {
        let (old, place) = (self.address.load(Acquire), ptr::from_ref(self).expose_provenance());
        if old != 0 {
            shard(old).change(|subjects| _ = subjects.remove(&(old, place)));
        }
        self.address.store(new, Relaxed);
        if new != 0 {
            shard(new).change(|subjects| _ = subjects.insert((new, place)));
        }
    }

    pub(super) fn clear_in_slot(&self, address: usize) {
        if self.address.load(Relaxed) == address {
            let _ = self.address.compare_exchange(address, 0, Relaxed, Relaxed);
        }
    }

    pub(super) fn clear_listed(address: usize) {
        let shard = shard(address);
        if !shard.is_occupied.load(Relaxed) {
            return;
        }
        shard.change(|subjects| {
            for (_, place) in subjects.extract_if((address, 0)..=(address, usize::MAX), |_| true) {
                // SAFETY: before it is freed, a subject takes this lock or has seen this store.
                unsafe { &(*ptr::with_exposed_provenance::<Subject>(place)).address }
                    .store(0, Release);
            }
        });
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        self.set(0);
    }
}
