//! The handlers, and each thread's stack of traced calls.
//!
//! An open call is known by the position of its handler's frame. Exceptions run that frame's cleanup.
//! `longjmp` does not, so a call is also over once another begins at or above its position.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use foldhash::HashMap;
use objrt_trace_session::Filter;

use crate::counting::{Account, Counting};
use crate::events::Events;
use crate::hooks::{CLASS_COUNT, Hook};
use crate::probe::Probe;
use crate::runtime::*;
use crate::stack::{self, Stacks};
use crate::startup::{Tracer, tracer};
use crate::thread::{SavedErrno, with_calls};

#[derive(Clone, Copy)]
struct Open {
    position: usize,
    /// Null unless the call is shown, by this entry or by one before it.
    info: Info,
    /// For a call that is not shown, that of the nearest that is.
    account: Account,
    /// How many shown calls there are down to this one.
    depth: u32,
    is_shown: bool,
    /// Whether the calls inside it may be shown, as far as `--beneath` goes.
    is_beneath: bool,
}

pub struct Calls {
    /// The first stands for the code outside all calls.
    open: Vec<Open>,
    max_depth: u32,
    counting: Option<Counting>,
    events: Option<Events>,
    pub stacks: Stacks,
    /// What the hooks of patterns have found, while `CLASS_COUNT` had that value.
    probes: (usize, HashMap<(Class, Selector), Option<Probe>>),
}

impl Calls {
    pub fn new(tracer: &'static Tracer) -> Calls {
        let outside = Open {
            position: usize::MAX,
            info: ptr::null_mut(),
            account: Account::default(),
            depth: 0,
            is_shown: false,
            is_beneath: !tracer.settings.has(Filter::Beneath),
        };
        Calls {
            open: vec![outside],
            max_depth: tracer.settings.max_depth.unwrap_or(u32::MAX),
            counting: Counting::new(tracer),
            events: tracer.settings.sends_events.then(|| Events::new(tracer)),
            stacks: Stacks::default(),
            probes: Default::default(),
        }
    }

    pub fn change_thread(&mut self) {
        self.events.iter_mut().for_each(Events::change_thread);
    }

    pub fn abandon_all(&mut self) {
        self.close_down_to(1);
        self.stacks = Stacks::default();
    }

    #[inline(always)]
    fn innermost(&self) -> &Open {
        &self.open[self.open.len() - 1]
    }

    /// Charges the time since the last call or return to the innermost call.
    #[inline(always)]
    fn tick(&self) -> u64 {
        self.counting.as_ref().map_or(0, |counting| counting.tick(self.innermost().account))
    }

    #[inline(always)]
    fn close_down_to(&mut self, length: usize) {
        let now = self.tick();
        while self.open.len() > length {
            let counter =
                self.open.pop().filter(|call| call.is_shown).and_then(|call| call.account.counter);
            counter.inspect(|counter| counter.leave(now));
        }
    }

    #[cold]
    fn make_room(&mut self, position: usize) {
        let _errno = SavedErrno::new();
        let live = self.open.iter().rposition(|call| call.position > position);
        self.close_down_to(live.unwrap_or(0) + 1);
        self.open.reserve(64);
    }

    /// With no probe, the call is one that `--beneath` names.
    ///
    /// # Safety
    /// `info` must be that of a handler that has not returned.
    #[inline(always)]
    unsafe fn enter(&mut self, probe: Option<&Probe>, position: usize, info: Info) {
        if self.innermost().position <= position || self.open.len() == self.open.capacity() {
            self.make_room(position);
        }
        let outer = *self.innermost();
        // Two patterns may match one call.
        let is_repeated = outer.info == info;
        let Some(probe) =
            probe.filter(|_| outer.is_beneath && outer.depth < self.max_depth && !is_repeated)
        else {
            let info = if is_repeated { info } else { ptr::null_mut() };
            let is_beneath = outer.is_beneath || probe.is_none();
            return self.open.push(Open { position, info, is_shown: false, is_beneath, ..outer });
        };
        if let Some(events) = &mut self.events {
            // SAFETY: the caller's `info` is that of a handler that has not returned.
            unsafe { events.call(probe, outer.depth, info) };
        }
        let account =
            self.counting.as_mut().map(|it| it.account(probe, outer.account)).unwrap_or_default();
        let now = self.tick();
        account.counter.inspect(|counter| counter.enter(now));
        self.open.push(Open {
            position,
            info,
            account,
            depth: outer.depth + 1,
            is_shown: true,
            is_beneath: true,
        });
    }

    /// # Safety
    /// If the call has returned, its handler must not have.
    #[inline(always)]
    unsafe fn leave(&mut self, position: usize, has_returned: bool) {
        // It is missing if it began before a fork, or if the thread has changed stacks since.
        let Some(index) = self.open.iter().rposition(|call| call.position == position) else {
            return;
        };
        let Open { info, depth, is_shown, .. } = self.open[index];
        if !is_shown && index + 1 == self.open.len() {
            return self.open.truncate(index);
        }
        self.close_down_to(index);
        if let Some(events) = self.events.as_mut().filter(|_| is_shown) {
            // SAFETY: the handler has not returned.
            unsafe { events.end(depth - 1, has_returned.then_some(info)) };
        }
    }

    /// Nothing for a method that the other options leave out.
    fn probe_for(
        &mut self,
        tracer: &'static Tracer,
        class: Class,
        selector: Selector,
    ) -> Option<Probe> {
        let (_errno, (class_count, probes)) = (SavedErrno::new(), &mut self.probes);
        if mem::replace(class_count, CLASS_COUNT.load(Relaxed)) != *class_count {
            probes.clear();
        }
        *probes.entry((class, selector)).or_insert_with(|| {
            let is_selected =
                tracer.selection.has_class(class) && tracer.selection.has_selector(selector);
            is_selected.then(|| Probe::of(tracer, class, selector))
        })
    }
}

/// Ends its call when dropped.
struct Running {
    tracer: &'static Tracer,
    position: usize,
    has_returned: bool,
}

impl Running {
    /// Gives whether the thread needs more stack.
    ///
    /// # Safety
    /// `info` must be that of the handler whose frame holds this.
    #[inline(always)]
    unsafe fn enter(&mut self, probe: Option<&Probe>, info: Info) -> bool {
        let address = ptr::from_ref(self).addr();
        let is_deep = with_calls(
            self.tracer,
            #[inline(always)]
            |calls| {
                self.position = calls.stacks.position_of(address);
                // SAFETY: the handler has not returned.
                unsafe { calls.enter(probe, self.position, info) };
                calls.stacks.is_short(address, calls.open.len())
            },
        );
        is_deep.unwrap_or(false)
    }
}

impl Drop for Running {
    #[inline(always)]
    fn drop(&mut self) {
        let Running { position, has_returned, .. } = *self;
        // SAFETY: the handler that was given the call has not returned.
        with_calls(
            self.tracer,
            #[inline(always)]
            |calls| unsafe { calls.leave(position, has_returned) },
        );
    }
}

/// # Safety
/// `info` must be that of the instead handler that calls this.
#[inline(always)]
unsafe fn run(tracer: &'static Tracer, probe: Option<&Probe>, info: Info) {
    let mut running = Running { tracer, position: 0, has_returned: false };
    // SAFETY: the handler has not returned.
    unsafe {
        if running.enter(probe, info) {
            stack::invoke_on_new_stack(tracer, running.position, info);
        } else {
            aspect_invokeOriginal(info);
        }
    }
    running.has_returned = true;
}

/// For `dealloc`, which can be hooked only before it runs: a call that returns at once.
///
/// # Safety
/// `info` must be that of the handler that calls this.
unsafe fn note(probe: &Probe, info: Info) {
    // SAFETY: the handler has not returned.
    unsafe {
        Running { tracer: probe.tracer, position: 0, has_returned: true }.enter(Some(probe), info)
    };
}

/// # Safety
/// `info` must be that of a running handler.
unsafe fn probe_of(info: Info) -> Option<Probe> {
    // SAFETY: the handler is running.
    let (tracer, class, selector) =
        unsafe { (tracer()?, aspect_getMethodClass(info), aspect_getSelector(info)) };
    with_calls(tracer, |calls| calls.probe_for(tracer, class, selector))?
}

/// # Safety
/// Only the runtime may call this, as the handler of a hook whose context is a [`Hook`].
pub unsafe extern "C-unwind" fn around(info: Info, context: *mut c_void) {
    // SAFETY: the runtime passes a running call, and the `Hook` that `install` gave as the context.
    unsafe {
        let probe = &(*context.cast::<Hook>()).probe;
        run(probe.tracer, Some(probe), info);
    }
}

/// # Safety
/// Only the runtime may call this, as the handler of a hook whose context is a [`Hook`].
pub unsafe extern "C-unwind" fn before(info: Info, context: *mut c_void) {
    // SAFETY: the runtime passes a running call, and the `Hook` that `install` gave as the context.
    unsafe { note(&(*context.cast::<Hook>()).probe, info) }
}

/// # Safety
/// Only the runtime may call this, as an instead handler.
pub unsafe extern "C-unwind" fn around_matching(info: Info, _: *mut c_void) {
    // SAFETY: the runtime passes a running call.
    unsafe {
        match probe_of(info) {
            Some(probe) => run(probe.tracer, Some(&probe), info),
            None => aspect_invokeOriginal(info),
        }
    }
}

/// The context is the index of the pattern, which leaves the call to any earlier one that matches.
///
/// # Safety
/// Only the runtime may call this, as a handler.
pub unsafe extern "C-unwind" fn before_matching(info: Info, index: *mut c_void) {
    // SAFETY: the runtime passes a running call, whose receiver is alive.
    unsafe {
        let Some(probe) = probe_of(info) else { return };
        let (class, selector) =
            (object_getClass(aspect_getInstance(info)), aspect_getSelector(info));
        let mut earlier = probe.tracer.selection.rules(Filter::Method).take(index.addr());
        let owner = aspect_getMethodClass(info);
        let passed = || ancestry(class).take_while(|&it| it != owner).chain([owner]);
        if !earlier.any(|rule| passed().any(|it| rule.pattern.matches(it, selector))) {
            note(&probe, info);
        }
    }
}

/// # Safety
/// Only the runtime may call this, as an instead handler.
pub unsafe extern "C-unwind" fn beneath(info: Info, _: *mut c_void) {
    // SAFETY: the runtime passes a running call.
    unsafe {
        match tracer() {
            Some(tracer) => run(tracer, None, info),
            None => aspect_invokeOriginal(info),
        }
    }
}
