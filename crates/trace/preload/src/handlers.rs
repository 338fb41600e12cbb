//! The handlers of the tracer's hooks. Each method has one before it and one after it, so it runs
//! on the stack that it would have untraced.

use std::ffi::c_void;

use objrt_trace_session::{Filter, MAX_PATTERNS};

use crate::call::{Calls, Rank, Role};
use crate::probe::Probe;
use crate::runtime::*;
use crate::startup::tracer;
use crate::thread;

/// The context of the hook that ends a method's calls.
pub struct Hooked {
    pub probe: &'static Probe,
    /// Its place in the table of hooked methods.
    pub key: (Class, usize, usize),
}

/// The context of a pattern's before hook: the index of its `--method` or `--beneath`.
#[derive(Clone, Copy)]
pub enum Watch {
    Matching(usize),
    Above(usize),
}

impl Watch {
    fn rank(self) -> Rank {
        match self {
            Watch::Above(index) => index as Rank,
            Watch::Matching(index) => (MAX_PATTERNS + index) as Rank,
        }
    }
}

/// # Safety
/// Only the runtime may call this, as a before handler whose context is a [`Probe`].
pub unsafe extern "C-unwind" fn before(info: Info, probe: *mut c_void) {
    if let Some(calls) = thread::current() {
        // SAFETY: the runtime passes a running call, and the hook's context.
        unsafe { calls.enter_method(&*probe.cast(), info) };
    }
}

/// `dealloc` can have no after hook, so it is shown as returning at once.
///
/// # Safety
/// Only the runtime may call this, as a before handler whose context is a [`Hooked`].
pub unsafe extern "C-unwind" fn before_dealloc(info: Info, hooked: *mut c_void) {
    let Some(calls) = thread::current() else { return };
    // SAFETY: the runtime passes a running call, and the hook's context.
    unsafe {
        calls.enter_method((*hooked.cast::<Hooked>()).probe, info);
        calls.leave(info);
    }
}

/// # Safety
/// Only the runtime may call this, as a before handler whose context is a [`Watch`].
pub unsafe extern "C-unwind" fn before_matching(info: Info, watch: *mut c_void) {
    let Some(calls) = thread::current() else { return };
    // SAFETY: the runtime passes a running call, and the hook's context.
    unsafe {
        let (watch, name) = (*watch.cast::<Watch>(), sel_getName(aspect_getSelector(info)));
        let is_dealloc = libc::strcmp(name, c"dealloc".as_ptr()) == 0;
        let role = match watch {
            // The earlier pattern's entry has been closed already.
            Watch::Matching(index) if is_dealloc && has_earlier_match(info, index) => return,
            Watch::Matching(_) => role_of_match(calls, info),
            Watch::Above(_) => Role::Above,
        };
        calls.enter(role, watch.rank(), info);
        if is_dealloc {
            calls.leave(info);
        }
    }
}

/// The class that has the call's method, and the selector.
///
/// # Safety
/// `info` must be that of a running handler.
unsafe fn method_of(info: Info) -> Option<(Class, Sel)> {
    // SAFETY: the handler is running.
    unsafe { aspect_getMethodClass(info).zip(aspect_getSelector(info)) }
}

/// # Safety
/// `info` must be that of a running handler.
unsafe fn role_of_match(calls: &Calls, info: Info) -> Role {
    let Some(tracer) = tracer() else { return Role::LeftOut };
    // SAFETY: the handler is running.
    match unsafe { method_of(info) }.and_then(|method| calls.probes.get(&tracer.selection, method))
    {
        Some(probe) => Role::Traced(probe),
        None => Role::LeftOut,
    }
}

/// Whether a `--method` before the one of that index matches the call.
///
/// # Safety
/// `info` must be that of a running before handler.
unsafe fn has_earlier_match(info: Info, index: usize) -> bool {
    let Some(tracer) = tracer() else { return false };
    // SAFETY: the handler is running, and the receiver is alive.
    let (class, method) = unsafe { (object_getClass(aspect_getInstance(info)), method_of(info)) };
    let (Some(class), Some((owner, selector))) = (class, method) else { return false };
    let passed = || class.ancestry().take_while(|&it| it != owner).chain([owner]);
    let mut earlier = tracer.selection.rules(Filter::Method).take(index);
    earlier.any(|rule| passed().any(|it| rule.pattern.matches(Some(it), Some(selector))))
}

/// # Safety
/// Only the runtime may call this, as an after handler.
pub unsafe extern "C-unwind" fn after(info: Info, _: *mut c_void) {
    if let Some(calls) = thread::existing() {
        // SAFETY: the runtime passes a running call.
        unsafe { calls.leave(info) };
    }
}
