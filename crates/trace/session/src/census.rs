//! The counts of `--objects`: one record for each class in each process, which its threads share.

use std::sync::atomic::Ordering::Relaxed;

use crate::arena::{Arena, Name, Record, Tag};

const CAME: usize = 0;
/// How many of those that came had another class before.
const MOVED_IN: usize = 1;
const GONE: usize = 2;
const PEAK: usize = 3;

#[derive(Clone, Copy)]
pub struct Census(&'static Record);

impl Census {
    #[inline]
    pub fn arrive(self, is_new: bool) {
        let words = &self.0.words;
        let alive = (words[CAME].fetch_add(1, Relaxed) + 1).saturating_sub(self.0.get(GONE));
        if alive > self.0.get(PEAK) {
            words[PEAK].fetch_max(alive, Relaxed);
        }
        if !is_new {
            words[MOVED_IN].fetch_add(1, Relaxed);
        }
    }

    #[inline]
    pub fn leave(self) {
        self.0.words[GONE].fetch_add(1, Relaxed);
    }
}

/// What one census says.
pub struct Population {
    pub class: Vec<u8>,
    pub made: u64,
    pub alive: u64,
    pub peak: u64,
}

impl Arena {
    pub fn new_census(&self, class: Name) -> Option<Census> {
        Some(Census(self.new_record(Tag::Census, class, 0)?))
    }

    pub fn populations(&self) -> impl Iterator<Item = Population> {
        self.all(Tag::Census).map(|(_, class, it)| Population {
            class,
            made: it.get(CAME).saturating_sub(it.get(MOVED_IN)),
            alive: it.get(CAME).saturating_sub(it.get(GONE)),
            peak: it.get(PEAK),
        })
    }
}
