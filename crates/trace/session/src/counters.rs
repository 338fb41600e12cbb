//! The counters of `--count`: one for each method that a thread has called. Only that thread writes
//! it.

use std::sync::atomic::Ordering::Relaxed;

use crate::arena::{Arena, Name, Record, Tag};

/// When a thread last entered or left a method.
#[derive(Clone, Copy)]
pub struct Timeline(&'static Record);

impl Timeline {
    /// Gives the time, and the ticks since the last. A signal handler may have seen a later time.
    #[inline(always)]
    pub fn advance(self, now: u64) -> (u64, u64) {
        let last = self.0.get(0);
        let now = now.max(last);
        self.0.words[0].store(now, Relaxed);
        (now, now - last)
    }
}

const CALLS: usize = 0;
const TOTAL: usize = 1;
const OWN: usize = 2;
/// When the outermost of the running calls began, or zero. Only that call adds to the total.
const STARTED_AT: usize = 3;

#[derive(Clone, Copy)]
pub struct Counter(&'static Record);

impl Counter {
    /// Gives whether the call is the only one of the method that is running.
    #[inline(always)]
    pub fn count_call(self) -> bool {
        self.0.add(CALLS, 1);
        self.0.get(STARTED_AT) == 0
    }

    #[inline(always)]
    pub fn start(self, now: u64) {
        self.0.words[STARTED_AT].store(now, Relaxed);
    }

    #[inline(always)]
    pub fn stop(self, now: u64) {
        self.0.add(TOTAL, self.running_time(now));
        self.0.words[STARTED_AT].store(0, Relaxed);
    }

    #[inline(always)]
    fn running_time(self, now: u64) -> u64 {
        match self.0.get(STARTED_AT) {
            0 => 0,
            start => now.saturating_sub(start),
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
        self.new_record(Tag::Timeline, Name::default(), 0).map(Timeline)
    }

    pub fn new_counter(&self, timeline: Timeline, name: Name) -> Option<Counter> {
        Some(Counter(self.new_record(Tag::Counter, name, self.number_of(timeline.0))?))
    }

    /// A call that never returned ends with the last thing that its thread did.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let rows = self.all(Tag::Counter).filter_map(|(_, name, counter)| {
            let unfinished = Counter(counter).running_time(self.record(counter.link())?.get(0));
            // A signal that comes just as a call ends adds its delivery to the own time alone.
            let total = counter.get(TOTAL).saturating_add(unfinished).max(counter.get(OWN));
            Some(Row { name, calls: counter.get(CALLS), total, own: counter.get(OWN) })
        });
        rows.filter(|row| row.calls > 0)
    }
}
