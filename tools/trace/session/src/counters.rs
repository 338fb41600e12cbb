//! The counters of `--count`: one for each method that a thread has called.
//!
//! Only its thread writes a counter, with ordinary loads and stores. Counters are up to date after
//! every call and return, so a process has nothing to flush as it ends.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};

const MAX_COUNTERS: usize = 1 << 21;
const MAX_TIMELINES: usize = 1 << 17;
const NAME_BYTES: usize = 1 << 27;

/// When a thread last entered or left a method.
#[repr(C, align(64))]
pub struct Timeline(AtomicU64);

impl Timeline {
    /// Gives the ticks since the last time.
    #[inline(always)]
    pub fn advance(&self, now: u64) -> u64 {
        let elapsed = now.saturating_sub(self.0.load(Relaxed));
        self.0.store(now, Relaxed);
        elapsed
    }
}

/// A cache line to itself, since its neighbours may be other threads'.
#[repr(C, align(64))]
pub struct Counter {
    calls: AtomicU64,
    total: AtomicU64,
    own: AtomicU64,
    /// How many calls are running. Only the outermost adds to the total.
    open: AtomicU64,
    opened_at: AtomicU64,
    timeline: AtomicU32,
    name_start: AtomicU32,
    name_length: AtomicU32,
}

#[inline(always)]
fn add(to: &AtomicU64, amount: u64) -> u64 {
    let sum = to.load(Relaxed).wrapping_add(amount);
    to.store(sum, Relaxed);
    sum
}

impl Counter {
    #[inline(always)]
    pub fn enter(&self, now: u64) {
        add(&self.calls, 1);
        if add(&self.open, 1) == 1 {
            self.opened_at.store(now, Relaxed);
        }
    }

    #[inline(always)]
    pub fn leave(&self, now: u64) {
        if add(&self.open, 1u64.wrapping_neg()) == 0 {
            add(&self.total, now.saturating_sub(self.opened_at.load(Relaxed)));
        }
    }

    #[inline(always)]
    pub fn charge(&self, ticks: u64) {
        add(&self.own, ticks);
    }
}

/// What one counter says, in ticks.
pub struct Row {
    pub name: Vec<u8>,
    pub calls: u64,
    pub total: u64,
    pub own: u64,
}

#[repr(C)]
struct Pool<T, const N: usize> {
    used: AtomicUsize,
    items: [T; N],
}

impl<T, const N: usize> Pool<T, N> {
    fn take(&self, count: usize) -> Option<(usize, &[T])> {
        let start = self.used.fetch_add(count, Relaxed);
        Some((start, self.items.get(start..)?.get(..count)?))
    }

    fn has_overflowed(&self) -> bool {
        self.used.load(Relaxed) > N
    }
}

#[repr(C)]
pub struct Arena {
    timelines: Pool<Timeline, MAX_TIMELINES>,
    counters: Pool<Counter, MAX_COUNTERS>,
    names: Pool<AtomicU8, NAME_BYTES>,
}

impl Arena {
    pub fn new_timeline(&self) -> Option<&Timeline> {
        self.timelines.take(1)?.1.first()
    }

    pub fn new_counter(&self, timeline: &Timeline, name: &[u8]) -> Option<&Counter> {
        let (start, room) = self.names.take(name.len())?;
        room.iter().zip(name).for_each(|(to, &byte)| to.store(byte, Relaxed));
        let counter = self.counters.take(1)?.1.first()?;
        counter.timeline.store(self.timelines.items.element_offset(timeline)? as u32, Relaxed);
        counter.name_start.store(start as u32, Relaxed);
        counter.name_length.store(name.len() as u32, Release);
        Some(counter)
    }

    /// Whether any call went uncounted for lack of room.
    pub fn has_overflowed(&self) -> bool {
        self.timelines.has_overflowed()
            || self.counters.has_overflowed()
            || self.names.has_overflowed()
    }

    /// A call that never returned ends with the last thing that its thread did.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let used = self.counters.items.iter().take(self.counters.used.load(Relaxed));
        used.filter_map(|counter| {
            let length = counter.name_length.load(Acquire) as usize;
            let name = self.names.items.get(counter.name_start.load(Relaxed) as usize..)?;
            let timeline = self.timelines.items.get(counter.timeline.load(Relaxed) as usize)?;
            let unfinished = match counter.open.load(Relaxed) {
                0 => 0,
                _ => timeline.0.load(Relaxed).saturating_sub(counter.opened_at.load(Relaxed)),
            };
            Some(Row {
                name: name.get(..length)?.iter().map(|byte| byte.load(Relaxed)).collect(),
                calls: counter.calls.load(Relaxed),
                total: counter.total.load(Relaxed).saturating_add(unfinished),
                own: counter.own.load(Relaxed),
            })
        })
        .filter(|row| row.calls > 0)
    }
}
