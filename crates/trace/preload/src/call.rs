//! One thread's stack of traced calls.
//!
//! Each before handler opens an entry, and each after handler closes one with the same info. `longjmp`
//! runs no handler, so a call is also over once another begins no deeper in the stack, unless that
//! is its tail call.
//!
//! A signal handler may make calls at any point, and leaves the stack as it found it. So all state is
//! in cells, no entry moves, and one store opens or closes a call.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::compiler_fence;

use objrt_trace_session::{Counter, Filter};

use crate::counting::{Account, Counting};
use crate::events::Events;
use crate::probe::{FoundProbes, Probe};
use crate::runtime::*;
use crate::signals::{self};
use crate::startup::Tracer;

#[derive(Clone, Copy)]
struct Open {
    /// Where in the stack it began. Zero on an alternate stack, which may lie anywhere.
    position: usize,
    /// For a call that is not shown, that of the nearest that is.
    account: Account,
    /// How many shown calls there are down to this one.
    depth: u32,
    /// That of the hook that opened it.
    rank: Rank,
    is_shown: bool,
    /// By this entry, or by an earlier one for the same call.
    has_been_shown: bool,
    /// No call of the same method encloses it, so it adds to the method's total time.
    is_outermost: bool,
    /// Whether the calls inside it may be shown, as far as `--beneath` goes.
    is_beneath: bool,
}

/// The place for an open call, at one level of the stack.
struct Entry {
    info: Cell<Info>,
    call: Cell<Open>,
    outer: Option<&'static Entry>,
    inner: Cell<Option<&'static Entry>>,
}

impl Entry {
    fn new(outer: Option<&'static Entry>, call: Open) -> &'static Entry {
        let (info, call) = (Cell::new(ptr::null_mut()), Cell::new(call));
        Box::leak(Box::new(Entry { info, call, outer, inner: Cell::new(None) }))
    }

    #[cold]
    fn add_inner(&'static self) -> &'static Entry {
        // One that a signal handler adds meanwhile is lost, and is no longer in use.
        let inner = Entry::new(Some(self), self.call.get());
        self.inner.set(Some(inner));
        inner
    }
}

pub struct Calls {
    pub tracer: &'static Tracer,
    /// The outermost entry stands for the code outside all calls.
    innermost: Cell<&'static Entry>,
    max_depth: u32,
    /// Every call is shown, and none sends an event.
    only_counts: bool,
    counting: Option<Counting>,
    events: Option<Events>,
    pub probes: FoundProbes,
}

/// The order in which the tracer's hooks run, where a call has several.
pub type Rank = u16;

/// What a before handler knows of its call.
#[derive(Clone, Copy)]
pub enum Role {
    Traced(&'static Probe),
    /// `--beneath` names it.
    Above,
    LeftOut,
}

impl Calls {
    pub fn new(tracer: &'static Tracer) -> Calls {
        let outside = Open {
            position: 0,
            account: Account::default(),
            depth: 0,
            rank: 0,
            is_shown: false,
            has_been_shown: false,
            is_outermost: false,
            is_beneath: !tracer.settings.has(Filter::Beneath),
        };
        Calls {
            tracer,
            innermost: Cell::new(Entry::new(None, outside)),
            max_depth: tracer.settings.max_depth.unwrap_or(u32::MAX),
            only_counts: outside.is_beneath
                && tracer.settings.max_depth.is_none()
                && !tracer.settings.sends_events,
            counting: Counting::new(tracer),
            events: tracer.settings.sends_events.then(|| Events::new(tracer)),
            probes: FoundProbes::new(),
        }
    }

    pub fn change_thread(&self) {
        if let Some(events) = &self.events {
            events.change_thread();
        }
    }

    pub fn abandon_all(&self) {
        self.close_while(|_| true);
        self.innermost.get().call.update(|outside| Open { position: 0, ..outside });
    }

    #[inline(always)]
    fn open(&self, outer: &'static Entry, info: Info, call: Open) {
        let entry = outer.inner.get().unwrap_or_else(|| outer.add_inner());
        // Until the entry is the innermost, a signal handler's call would use it too.
        loop {
            entry.info.set(info);
            compiler_fence(SeqCst);
            entry.call.set(call);
            compiler_fence(SeqCst);
            self.innermost.set(entry);
            compiler_fence(SeqCst);
            if entry.info.get() == info {
                return;
            }
        }
    }

    /// The entry must be the innermost.
    #[inline(always)]
    fn close(&self, entry: &'static Entry) {
        let Open { account, is_outermost, .. } = entry.call.get();
        if let Some(counting) = &self.counting {
            let now = counting.tick(account);
            if is_outermost && let Some(counter) = account.counter {
                counter.stop(now);
            }
        }
        compiler_fence(SeqCst);
        self.innermost.set(entry.outer.unwrap_or(entry));
    }

    fn close_while(&self, is_over: impl Fn(&Entry) -> bool) {
        while self.innermost.get().outer.is_some() && is_over(self.innermost.get()) {
            self.close(self.innermost.get());
        }
    }

    /// For a call that begins no deeper than the innermost. Gives the position to keep for it.
    #[cold]
    fn close_abandoned(&self, position: usize, is_tail_call: bool) -> usize {
        if signals::is_on_alternate_stack() {
            return 0;
        }
        self.close_while(|it| it.call.get().position < position + usize::from(!is_tail_call));
        let innermost = self.innermost.get();
        // The outside is just above the highest call so far, so that a call on an alternate stack
        // that lies higher still comes here.
        if innermost.outer.is_none() {
            innermost.call.update(|it| Open { position: it.position.max(position + 1), ..it });
        }
        position
    }

    /// The usual case of `enter`, which is nearly all that `--count` and `--flame` cost.
    ///
    /// # Safety
    /// `info` must be that of a running before handler, which is the tracer's last for the call.
    #[inline(always)]
    pub unsafe fn enter_method(&self, probe: &'static Probe, info: Info) {
        // SAFETY: the handler is running.
        unsafe {
            let (position, innermost) = (aspect_getStackPointer(info), self.innermost.get());
            if self.only_counts && position < innermost.call.get().position {
                self.count(probe, innermost, info, (position, Rank::MAX));
            } else {
                self.enter(Role::Traced(probe), Rank::MAX, info);
            }
        }
    }

    /// # Safety
    /// `info` must be that of a running before handler.
    #[inline(never)]
    pub unsafe fn enter(&self, role: Role, rank: Rank, info: Info) {
        // SAFETY: the handler is running.
        let mut position = unsafe { aspect_getStackPointer(info) };
        let innermost = self.innermost.get();
        let Open { position: outer_position, rank: outer_rank, .. } = innermost.call.get();
        // The info alone does not tell, since a coroutine may have ended its call on another thread.
        let is_same_call = innermost.info.get() == info && outer_rank < rank;
        if position >= outer_position && !is_same_call {
            // SAFETY: the handler is running.
            let is_tail_call = unsafe { aspect_isTailCall(info) } != 0;
            if position > outer_position || !is_tail_call {
                position = self.close_abandoned(position, is_tail_call);
            }
        }
        let innermost = self.innermost.get();
        let outer = innermost.call.get();
        // Two patterns may match one call.
        let is_repeated = is_same_call && outer.has_been_shown;
        match role {
            Role::Traced(probe)
                if outer.is_beneath && outer.depth < self.max_depth && !is_repeated =>
            {
                let _blocked = match &self.events {
                    // SAFETY: the handler is running.
                    Some(events) => unsafe { events.call(probe, outer.depth, info) },
                    None => None,
                };
                self.count(probe, innermost, info, (position, rank));
            }
            _ => {
                let call = Open {
                    position,
                    rank,
                    is_shown: false,
                    has_been_shown: is_repeated,
                    is_outermost: false,
                    is_beneath: outer.is_beneath || matches!(role, Role::Above),
                    ..outer
                };
                self.open(innermost, info, call);
            }
        }
    }

    /// Opens a call that is shown.
    #[inline(always)]
    fn count(
        &self,
        probe: &Probe,
        innermost: &'static Entry,
        info: Info,
        (position, rank): (usize, Rank),
    ) {
        let outer = innermost.call.get();
        let mut call = Open {
            position,
            account: Account::default(),
            depth: outer.depth + 1,
            rank,
            is_shown: true,
            has_been_shown: true,
            is_outermost: false,
            is_beneath: true,
        };
        let Some(counting) = &self.counting else { return self.open(innermost, info, call) };
        let now = counting.tick(outer.account);
        call.account = counting.account(probe, outer.account);
        call.is_outermost = call.account.counter.is_some_and(Counter::count_call);
        self.open(innermost, info, call);
        if call.is_outermost
            && let Some(counter) = call.account.counter
        {
            counter.start(now);
        }
    }

    /// # Safety
    /// `info` must be that of a running handler.
    #[inline(always)]
    pub unsafe fn leave(&self, info: Info) {
        let entry = self.innermost.get();
        if entry.info.get() != info || self.events.is_some() || !entry.call.get().is_shown {
            // SAFETY: the handler is running.
            return unsafe { self.leave_any(info) };
        }
        self.close(entry);
    }

    /// # Safety
    /// `info` must be that of a running handler.
    #[inline(never)]
    unsafe fn leave_any(&self, info: Info) {
        let mut open = std::iter::successors(Some(self.innermost.get()), |entry| entry.outer);
        // It is missing if it began before a fork, or if the thread has changed stacks since.
        let Some(entry) = open.find(|entry| entry.info.get() == info) else { return };
        let Open { depth, is_shown, .. } = entry.call.get();
        let close_inner = || self.close_while(|it| !ptr::eq(it, entry));
        if !is_shown {
            close_inner();
            return self.innermost.set(entry.outer.unwrap_or(entry));
        }
        let close = || {
            close_inner();
            self.close(entry);
        };
        match &self.events {
            // SAFETY: the handler is running.
            Some(events) => unsafe { events.end(depth - 1, info, close) },
            None => close(),
        }
    }
}
