//! The weak variables that point at one object.

use std::sync::Arc;

use super::weak_record::WeakRecord;
use crate::abi::Object;
use crate::sys::Set;

/// The addresses of the variables that point at an object. Most objects have few.
#[derive(Default)]
pub struct Referrers {
    /// Zero where there is room.
    few: [usize; 4],
    more: Option<Box<Set<usize>>>,
    /// Stands for all the movable variables, whose addresses are unknown.
    record: Option<Arc<WeakRecord>>,
}

impl Referrers {
    #[inline]
    pub fn insert(&mut self, address: usize) {
        match self.few.iter_mut().find(|place| **place == 0) {
            Some(place) => *place = address,
            None => self.insert_among_many(address),
        }
    }

    #[inline(never)]
    fn insert_among_many(&mut self, address: usize) {
        self.more.get_or_insert_default().insert(address);
    }

    #[inline]
    pub fn remove(&mut self, address: usize) {
        match self.few.iter_mut().find(|place| **place == address) {
            Some(place) => *place = 0,
            None => self.remove_among_many(address),
        }
    }

    #[inline(never)]
    fn remove_among_many(&mut self, address: usize) {
        if let Some(more) = &mut self.more {
            more.remove(&address);
        }
    }

    /// Whether it is as it began: it has no variable, and no memory of its own.
    #[inline]
    pub fn is_blank(&self) -> bool {
        // Word by word, since a wider load would stall on a store that has just been made.
        self.few.iter().all(|place| *place == 0) && self.more.is_none() && self.record.is_none()
    }

    pub fn share_record(&mut self, object: Object) -> Arc<WeakRecord> {
        Arc::clone(self.record.get_or_insert_with(|| WeakRecord::new(object)))
    }

    /// Forgets each variable that `clear` succeeds with, and clears the record. Gives true if that
    /// leaves nothing.
    #[inline]
    pub fn try_clear(&mut self, clear: impl Fn(usize) -> bool) -> bool {
        self.few.iter_mut().filter(|place| **place != 0 && clear(**place)).for_each(|it| *it = 0);
        if let Some(more) = &mut self.more {
            more.retain(|&address| !clear(address));
        }
        self.record.take_if(|record| record.clear());
        self.few == [0; 4]
            && self.more.as_ref().is_none_or(|more| more.is_empty())
            && self.record.is_none()
    }
}
