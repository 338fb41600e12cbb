//! The handlers, and each thread's stack of traced calls.
//!
//! An open call is known by an address in its handler's frame. Exceptions run that frame's cleanup.
//! `longjmp` does not, so a call is also over once another begins at or above its address.

use std::ffi::c_void;
use std::ptr;

use objrt_trace_session::Counter;

use crate::counting::Counting;
use crate::events::Events;
use crate::hooks::{Hook, Probe};
use crate::runtime::{Info, aspect_invokeOriginal};
use crate::startup::Tracer;
use crate::thread::{SavedErrno, with_calls};

struct Open {
    address: usize,
    counter: Option<&'static Counter>,
}

pub struct Calls {
    open: Vec<Open>,
    counting: Option<Counting>,
    events: Option<Events>,
}

impl Calls {
    pub fn new(tracer: &'static Tracer) -> Calls {
        Calls {
            open: Vec::new(),
            counting: tracer.settings.counts.then(|| Counting::new(tracer)).flatten(),
            events: tracer.settings.sends_events.then(|| Events::new(tracer)),
        }
    }

    pub fn change_thread(&mut self) {
        self.events.iter_mut().for_each(Events::change_thread);
    }

    pub fn abandon_all(&mut self) {
        self.close_down_to(0);
    }

    /// Charges the time since the last call or return to the innermost call.
    #[inline(always)]
    fn tick(&self) -> u64 {
        let running = self.open.last().and_then(|call| call.counter);
        self.counting.as_ref().map_or(0, |counting| counting.tick(running))
    }

    #[inline(always)]
    fn close_down_to(&mut self, depth: usize) {
        let now = self.tick();
        while self.open.len() > depth {
            self.open.pop().and_then(|call| call.counter).inspect(|counter| counter.leave(now));
        }
    }

    #[cold]
    fn make_room(&mut self, address: usize) {
        let _errno = SavedErrno::new();
        let live = self.open.iter().rposition(|call| call.address > address);
        self.close_down_to(live.map_or(0, |index| index + 1));
        self.open.reserve(64);
    }

    /// # Safety
    /// `info` must be that of a handler that has not returned.
    #[inline(always)]
    unsafe fn enter(&mut self, probe: &Probe, address: usize, info: Info) {
        if self.open.last().is_some_and(|call| call.address <= address)
            || self.open.len() == self.open.capacity()
        {
            self.make_room(address);
        }
        if let Some(events) = &mut self.events {
            // SAFETY: the caller's `info` is that of a handler that has not returned.
            unsafe { events.call(probe, self.open.len(), info) };
        }
        let counter = self.counting.as_mut().and_then(|counting| counting.counter(probe));
        let now = self.tick();
        counter.inspect(|counter| counter.enter(now));
        self.open.push(Open { address, counter });
    }

    /// `result` is the call, if it has returned.
    ///
    /// # Safety
    /// `result`, if given, must be the info of a handler that has not returned.
    #[inline(always)]
    unsafe fn leave(&mut self, address: usize, result: Option<Info>) {
        // It is missing if it began before a fork, or if the thread has changed stacks since.
        let Some(depth) = self.open.iter().rposition(|call| call.address == address) else {
            return;
        };
        self.close_down_to(depth);
        if let Some(events) = &mut self.events {
            // SAFETY: the caller's `result`, if any, is the info of a handler that has not
            // returned.
            unsafe { events.end(depth, result) };
        }
    }
}

/// Ends its call when dropped.
struct Running {
    tracer: &'static Tracer,
    result: Option<Info>,
}

impl Running {
    /// # Safety
    /// `info` must be that of a handler that has not returned.
    #[inline(always)]
    unsafe fn enter(&self, probe: &Probe, info: Info) {
        let address = ptr::from_ref(self).addr();
        // SAFETY: the caller's `info` is that of a handler that has not returned.
        with_calls(
            self.tracer,
            #[inline(always)]
            |calls| unsafe { calls.enter(probe, address, info) },
        );
    }
}

impl Drop for Running {
    #[inline(always)]
    fn drop(&mut self) {
        let (address, result) = (ptr::from_ref(self).addr(), self.result);
        // SAFETY: the handler that was given the call has not returned.
        with_calls(
            self.tracer,
            #[inline(always)]
            |calls| unsafe { calls.leave(address, result) },
        );
    }
}

/// # Safety
/// Only the runtime may call this, as the handler of a hook whose context is a [`Hook`].
pub unsafe extern "C-unwind" fn around(info: Info, context: *mut c_void) {
    // SAFETY: the runtime passes a running call, and the `Hook` that `install` gave as the context.
    unsafe {
        let probe = &(*context.cast::<Hook>()).probe;
        let mut running = Running { tracer: probe.tracer, result: None };
        running.enter(probe, info);
        aspect_invokeOriginal(info);
        running.result = Some(info);
    }
}

/// For `dealloc`, which can be hooked only before it runs: a call that returns at once.
///
/// # Safety
/// Only the runtime may call this, as the handler of a hook whose context is a [`Hook`].
pub unsafe extern "C-unwind" fn before(info: Info, context: *mut c_void) {
    // SAFETY: the runtime passes a running call, and the `Hook` that `install` gave as the context.
    unsafe {
        let probe = &(*context.cast::<Hook>()).probe;
        Running { tracer: probe.tracer, result: Some(info) }.enter(probe, info);
    }
}
