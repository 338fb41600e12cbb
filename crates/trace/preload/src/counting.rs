//! One thread's counters for `--count`, and its frames for `--flame`.

use std::ptr;

use objrt_trace_session::{Arena, Counter, Frame, Timeline, clock};

use crate::index::Index;
use crate::probe::Probe;
use crate::startup::Tracer;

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
    /// By the probe.
    counters: Option<Index<Option<Counter>>>,
    /// By the probe and the caller's frame.
    frames: Option<Index<Option<Frame>>>,
}

impl Counting {
    /// Gives nothing if no time is to be counted, or the session is full.
    pub fn new(tracer: &Tracer) -> Option<Counting> {
        let (session, settings) = (tracer.session, &tracer.settings);
        if !settings.counts && !settings.draws_flame {
            return None;
        }
        Some(Counting {
            arena: &session.arena,
            timeline: session.arena.new_timeline()?,
            has_cycle_counter: settings.has_cycle_counter,
            counters: settings.counts.then(Index::new),
            frames: settings.draws_flame.then(Index::new),
        })
    }

    /// Charges the time since the last tick to the call that was running, and gives the time.
    #[inline(always)]
    pub fn tick(&self, running: Account) -> u64 {
        let (now, elapsed) = self.timeline.advance(clock::ticks(self.has_cycle_counter));
        if let Some(counter) = running.counter {
            counter.charge(elapsed);
        }
        if let Some(frame) = running.frame {
            frame.charge(elapsed);
        }
        now
    }

    #[inline(always)]
    pub fn account(&self, probe: &Probe, caller: Account) -> Account {
        let (mut account, address) = (Account::default(), ptr::from_ref(probe).addr());
        if let Some(counters) = &self.counters {
            account.counter = counters.get_or_add((address, 0), move |blocked| {
                self.arena.new_counter(self.timeline, probe.stored_name(blocked, self.arena)?)
            });
        }
        if let Some(frames) = &self.frames {
            let parent = caller.frame;
            account.frame =
                frames.get_or_add((address, parent.map_or(0, Frame::id)), move |blocked| {
                    let name = probe.stored_name(blocked, self.arena);
                    // In a full session, the time stays with the caller.
                    name.and_then(|name| self.arena.new_frame(parent, name)).or(parent)
                });
        }
        account
    }
}
