//! One thread's counters for `--count`.

use objrt_trace_session::{Arena, Counter, Timeline, clock};

use crate::hooks::Probe;
use crate::startup::Tracer;
use crate::thread::SavedErrno;

pub struct Counting {
    arena: &'static Arena,
    timeline: &'static Timeline,
    has_cycle_counter: bool,
    by_probe: Vec<Option<&'static Counter>>,
}

impl Counting {
    /// Gives nothing if the session is full.
    pub fn new(tracer: &Tracer) -> Option<Counting> {
        let arena = &tracer.session.counters;
        Some(Counting {
            arena,
            timeline: arena.new_timeline()?,
            has_cycle_counter: tracer.settings.has_cycle_counter,
            by_probe: Vec::new(),
        })
    }

    /// Charges the time since the last tick to the call that was running, and gives the time.
    #[inline(always)]
    pub fn tick(&self, running: Option<&Counter>) -> u64 {
        let now = clock::ticks(self.has_cycle_counter);
        let elapsed = self.timeline.advance(now);
        running.inspect(|counter| counter.charge(elapsed));
        now
    }

    #[inline(always)]
    pub fn counter(&mut self, probe: &Probe) -> Option<&'static Counter> {
        self.by_probe.get(probe.index).copied().flatten().or_else(|| self.add(probe))
    }

    #[cold]
    fn add(&mut self, probe: &Probe) -> Option<&'static Counter> {
        let _errno = SavedErrno::new();
        self.by_probe.resize(self.by_probe.len().max(probe.index + 1), None);
        self.by_probe[probe.index] = self.arena.new_counter(self.timeline, probe.name);
        self.by_probe[probe.index]
    }
}
