//! One thread's counters for `--count`, and its frames for `--flame`.

use foldhash::HashMap;
use objrt_trace_session::{Arena, Counter, Frame, Timeline, clock};

use crate::probe::Probe;
use crate::startup::Tracer;
use crate::thread::SavedErrno;

/// What the time inside a call is charged to.
#[derive(Clone, Copy, Default)]
pub struct Account {
    pub counter: Option<Counter>,
    frame: Option<Frame>,
}

pub struct Counting {
    arena: &'static Arena,
    timeline: Timeline,
    has_cycle_counter: bool,
    counters: Option<Vec<Option<Counter>>>,
    /// By the number of the caller's frame, in the upper half, and the probe.
    frames: Option<HashMap<u64, Frame>>,
}

impl Counting {
    /// Gives nothing if no time is to be counted, or the session is full.
    pub fn new(tracer: &Tracer) -> Option<Counting> {
        let (session, settings) = (tracer.session, &tracer.settings);
        Some(Counting {
            arena: &session.arena,
            timeline: (settings.counts || settings.draws_flame)
                .then(|| session.arena.new_timeline())??,
            has_cycle_counter: settings.has_cycle_counter,
            counters: settings.counts.then(Vec::new),
            frames: settings.draws_flame.then(HashMap::default),
        })
    }

    /// Charges the time since the last tick to the call that was running, and gives the time.
    #[inline(always)]
    pub fn tick(&self, running: Account) -> u64 {
        let now = clock::ticks(self.has_cycle_counter);
        let elapsed = self.timeline.advance(now);
        running.counter.inspect(|counter| counter.charge(elapsed));
        running.frame.inspect(|frame| frame.charge(elapsed));
        now
    }

    #[inline(always)]
    pub fn account(&mut self, probe: &Probe, caller: Account) -> Account {
        let counter = self.counters.as_ref().map(|all| all.get(probe.index).copied().flatten());
        let parent = caller.frame.map_or(0, |frame| frame.number);
        let key = u64::from(parent) << 32 | probe.index as u64;
        let frame = self.frames.as_ref().map(|all| all.get(&key).copied());
        Account {
            counter: counter.and_then(|known| known.or_else(|| self.add_counter(probe))),
            // In a full session, the time stays with the caller.
            frame: frame.and_then(|known| {
                known.or_else(|| self.add_frame(probe, parent, key)).or(caller.frame)
            }),
        }
    }

    #[cold]
    fn add_counter(&mut self, probe: &Probe) -> Option<Counter> {
        let (_errno, counters) = (SavedErrno::new(), self.counters.as_mut()?);
        counters.resize(counters.len().max(probe.index + 1), None);
        counters[probe.index] = self.arena.new_counter(self.timeline, probe.stored_name()?);
        counters[probe.index]
    }

    #[cold]
    fn add_frame(&mut self, probe: &Probe, parent: u32, key: u64) -> Option<Frame> {
        let _errno = SavedErrno::new();
        let frame = self.arena.new_frame(parent, probe.stored_name()?)?;
        self.frames.as_mut()?.insert(key, frame);
        Some(frame)
    }
}
