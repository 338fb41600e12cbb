//! The weak variables that point at one object.

use crate::sys::Set;

/// The addresses of the variables that point at an object. Most objects have few.
#[derive(Default)]
pub struct Referrers {
    /// Zero where there is room.
    few: [usize; 4],
    more: Option<Box<Set<usize>>>,
}

impl Referrers {
    #[inline]
    pub fn insert(&mut self, address: usize) {
        match self.few.iter_mut().find(|place| **place == 0) {
            Some(place) => *place = address,
            None => _ = self.more.get_or_insert_default().insert(address),
        }
    }

    #[inline]
    pub fn remove(&mut self, address: &usize) {
        match self.few.iter_mut().find(|place| *place == address) {
            Some(place) => *place = 0,
            None => _ = self.more.as_mut().map(|more| more.remove(address)),
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&usize) -> bool) {
        self.few.iter_mut().filter(|place| **place != 0 && !keep(place)).for_each(|it| *it = 0);
        self.more.iter_mut().for_each(|more| more.retain(&keep));
    }

    pub fn is_empty(&self) -> bool {
        self.few == [0; 4] && self.more.as_ref().is_none_or(|more| more.is_empty())
    }
}
