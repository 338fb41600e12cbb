//! The counters of `--count`: one for each method that a thread has called. Only that thread writes
//! it, with ordinary loads and stores.

use std::sync::atomic::Ordering::Relaxed;

use crate::arena::{Arena, Name, Record, Tag};

/// When a thread last entered or left a method.
#[derive(Clone, Copy)]
pub struct Timeline(u32, &'static Record);

impl Timeline {
    /// Gives the ticks since the last time.
    #[inline(always)]
    pub fn advance(self, now: u64) -> u64 {
        let elapsed = now.saturating_sub(self.1.get(0));
        self.1.words[0].store(now, Relaxed);
        elapsed
    }
}

const CALLS: usize = 0;
const TOTAL: usize = 1;
const OWN: usize = 2;
/// How many calls are running. Only the outermost adds to the total.
const OPEN: usize = 3;
const OPENED_AT: usize = 4;

#[derive(Clone, Copy)]
pub struct Counter(&'static Record);

impl Counter {
    #[inline(always)]
    pub fn enter(self, now: u64) {
        self.0.add(CALLS, 1);
        if self.0.add(OPEN, 1) == 1 {
            self.0.words[OPENED_AT].store(now, Relaxed);
        }
    }

    #[inline(always)]
    pub fn leave(self, now: u64) {
        if self.0.add(OPEN, 1u64.wrapping_neg()) == 0 {
            self.0.add(TOTAL, now.saturating_sub(self.0.get(OPENED_AT)));
        }
    }

    #[inline(always)]
    pub fn charge(self, ticks: u64) {
        self.0.add(OWN, ticks);
    }
}

/// What one counter says, in ticks.
pub struct Row {
    pub name: Vec<u8>,
    pub calls: u64,
    pub total: u64,
    pub own: u64,
}

impl Arena {
    pub fn new_timeline(&self) -> Option<Timeline> {
        self.new_record(Tag::Timeline, Name::default(), 0).map(|(number, it)| Timeline(number, it))
    }

    pub fn new_counter(&self, timeline: Timeline, name: Name) -> Option<Counter> {
        Some(Counter(self.new_record(Tag::Counter, name, timeline.0)?.1))
    }

    /// A call that never returned ends with the last thing that its thread did.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let rows = self.all(Tag::Counter).filter_map(|(_, name, counter)| {
            let unfinished = match counter.get(OPEN) {
                0 => 0,
                _ => self.record(counter.link())?.get(0).saturating_sub(counter.get(OPENED_AT)),
            };
            let total = counter.get(TOTAL).saturating_add(unfinished);
            Some(Row { name, calls: counter.get(CALLS), total, own: counter.get(OWN) })
        });
        rows.filter(|row| row.calls > 0)
    }
}
