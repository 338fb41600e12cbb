//! Runs a hooked call: the handlers in their order, and the method by loading the frame again.
//!
//! The common call allocates nothing and takes no lock. Finding the hooks of an object that has no
//! header takes a shard of the side table, and the last call to leave a replaced chain frees it.

use std::ffi::c_void;
use std::num::{NonZeroU32, NonZeroU64};
use std::{hint, mem, ptr};

use super::call::{Call, receiver_in};
use super::chain::{Chain, Path, Step, Steps};
use super::own_chain::own_chain;
use super::record::Handler;
use super::reentry::Inside;
use super::site::Site;
use super::site_table;
use crate::abi::{EntryKind, Id, Imp, Sel};
use crate::arch::{self, Exit, Frame};
use crate::dispatch::find_method;
use crate::exception::intercept::{Caught, catch_any};
use crate::invocation::{HeldValues, Signature};
use crate::sys;
use crate::sys::hazard::{Announcement, Protected};

/// How much of the caller's stack a variadic method is given, beyond its named arguments.
const VARIADIC_BYTES: usize = 2048;

/// Where a send of a hooked method arrives.
///
/// # Safety
/// `frame` must hold a call of the site's method.
pub unsafe extern "C-unwind" fn run_hooks(frame: *mut Frame, site: &'static Site) -> Exit {
    let signature = site.signature();
    // SAFETY: the frame holds a call of the method.
    unsafe {
        match only_chain(frame, site, signature) {
            Some(chain) if chain.path == Path::Simple => {
                let imp = site.imp_for_chain(&chain);
                run_one(
                    frame,
                    (site, signature),
                    imp,
                    chain,
                    #[inline(always)]
                    |call| run_simple(call, frame, signature),
                )
            }
            Some(chain) if chain.path == Path::Ordinary => {
                let imp = site.imp_for_chain(&chain);
                run_one(frame, (site, signature), imp, chain, run_ordinary)
            }
            Some(chain) if chain.path == Path::NearlySimple => {
                run_nearly_simple(frame, (site, signature), chain)
            }
            other => {
                other.into_iter().for_each(Protected::withdraw);
                run_any(frame, site)
            }
        }
    }
}

/// The common case: before and after hooks alone. Takes the frame and the signature from a caller
/// that has them in registers.
///
/// # Safety
/// They must be the call's.
#[inline(always)]
unsafe fn run_simple(call: &Call, frame: *mut Frame, signature: &Signature) {
    let chain = call.outer;
    // Loaded early: some CPUs hold a load back until every store before it has its address.
    let after_context = chain.after.first_context();
    call.run_steps(&chain.before);
    // SAFETY: they are the call's.
    unsafe { call.call_method(frame, signature, 0) };
    call.run_steps_with(&chain.after, after_context);
}

#[inline(always)]
fn run_ordinary(call: &Call) {
    call.run_up_to_after();
    call.run_steps(&call.outer.after);
}

/// A call that has one chain, which `steps` runs.
///
/// # Safety
/// `frame` must hold a call of the site's method, which has that signature and that IMP.
#[inline(always)]
unsafe fn run_one(
    frame: *mut Frame,
    (site, signature): (&'static Site, &'static Signature),
    imp: Imp,
    chain: Protected<Chain, Announcement>,
    steps: impl FnOnce(&Call),
) -> Exit {
    // SAFETY: the frame holds a call of the method, and the chain is held until the call has ended.
    unsafe {
        let call = Call::new(frame, site, signature, imp, (&chain, &chain, None));
        steps(&call);
        let held = call.held.take();
        // Each handler has ended its own invocation, so there is nothing to drop.
        mem::forget(call);
        drop(chain);
        if let Some(held) = held {
            end_held(*held, frame, signature);
        }
        if signature.is_register_only { Exit::RETURN } else { (*frame).finish(&signature.plan) }
    }
}

/// # Safety
/// `frame` must hold a call of the site's method, and the chain must be the only one for it.
#[inline(always)]
unsafe fn run_nearly_simple(
    frame: *mut Frame,
    (site, signature): (&'static Site, &'static Signature),
    chain: Protected<Chain, Announcement>,
) -> Exit {
    // SAFETY: the frame holds a call of the site's method.
    unsafe {
        let chain = chain.map(|chain| part_for_call(chain, frame, site, signature));
        let imp = stand_in(site, &chain).unwrap_or(site.imp_for_chain(&chain));
        run_one(
            frame,
            (site, signature),
            imp,
            chain,
            #[inline(always)]
            |call| {
                if !call.outer.catches {
                    return run_simple(call, frame, signature);
                }
                call.run_catching(|call| {
                    call.run_steps(&call.outer.before);
                    call.call_method(call.frame, call.signature, 0);
                    call.run_counted(&call.outer.after);
                });
            },
        )
    }
}

/// The call's chain, if it has just one and that can be held at once.
///
/// # Safety
/// `frame` must hold a call of a method of that signature.
#[inline(always)]
unsafe fn only_chain(
    frame: *mut Frame,
    site: &'static Site,
    signature: &Signature,
) -> Option<Protected<Chain, Announcement>> {
    if !site.has_object_hooks() {
        site.chain.try_hold()
    } else if site.chain.is_empty() {
        // SAFETY: the frame holds a call of a method of this signature.
        let receiver = unsafe { receiver_in(frame, signature) }?;
        own_chain(site, receiver)?.try_hold()
    } else {
        None
    }
}

/// Leaves out the hooks that cover overrides, if the receiver has an override that has run them.
///
/// # Safety
/// `frame` must hold a call of a method of that signature.
#[inline(always)]
unsafe fn part_for_call<'a>(
    chain: &'a Chain,
    frame: *mut Frame,
    site: &'static Site,
    signature: &Signature,
) -> &'a Chain {
    let Some(for_super) = chain.for_super() else { return chain };
    // SAFETY: the frame holds a call of a method of this signature.
    let Some(class) = unsafe { receiver_in(frame, signature) }.map(|it| it.class()) else {
        return chain;
    };
    let is_overridden = class != site.layer.class
        && find_method(class, site.layer.selector()).is_some_and(|first| {
            !ptr::eq(first.entry(), chain.method.unwrap_or(site.layer.covered()))
        });
    if is_overridden { for_super } else { chain }
}

/// What an object's chain runs for an optional method, unless the class has gained one.
#[inline(always)]
fn stand_in(site: &Site, chain: &Chain) -> Option<Imp> {
    let (_, imp) = chain.stand_in()?;
    (site.layer.covered().kind == EntryKind::Missing).then_some(imp)
}

/// Any hooked call: with class and object hooks at once, instead hooks, or a variadic method.
///
/// # Safety
/// `frame` must hold a call of the site's method.
#[inline(never)]
unsafe extern "C-unwind" fn run_any(frame: *mut Frame, site: &'static Site) -> Exit {
    let signature = site.signature();
    let class_chain = site_table::hold_chain(site);
    let find_object_chain = || {
        // SAFETY: the frame holds a call of a method of this signature.
        let receiver = unsafe { receiver_in(frame, signature) }?;
        own_chain(site, receiver)?.hold()
    };
    let object_chain = if site.has_object_hooks() { find_object_chain() } else { None };
    let imp = class_chain.as_ref().map_or(site.imp(), |chain| site.imp_for_chain(chain));
    let imp = object_chain.as_ref().and_then(|chain| stand_in(site, chain)).unwrap_or(imp);
    let (hold, inner) = match (&class_chain, &object_chain) {
        (Some(outer), inner) => (outer, inner.as_deref()),
        (None, Some(only)) => (only, None),
        // SAFETY: the frame holds a call of a method of this signature.
        (None, None) if site.answers_zero => return unsafe { return_zero(frame, signature) },
        // Hidden from the optimizer, which would otherwise have `run_hooks` fill in a part of the
        // result. It could then not jump here, and both frames would be on the stack.
        (None, None) => return hint::black_box(Exit::jump(imp)),
    };
    // SAFETY: the frame holds such a call, and the chains are held until it has ended.
    let call = unsafe {
        let outer = part_for_call(hold, frame, site, signature);
        Call::new(frame, site, signature, imp, (hold, outer, inner))
    };
    if call.outer.catches || inner.is_some_and(|inner| inner.catches) {
        call.run_any_catching();
    } else {
        call.run_up_to_after();
        call.run_steps(&call.outer.after);
        if let Some(inner) = inner {
            call.run_steps(&inner.after);
        }
    }
    let held = call.held.take();
    drop(call);
    drop((object_chain, class_chain));
    // SAFETY: the frame holds the call and its result.
    unsafe {
        held.into_iter().for_each(|held| end_held(*held, frame, signature));
        (*frame).finish(&signature.plan)
    }
}

/// # Safety
/// `frame` must hold a call of a method with that signature.
#[cold]
#[inline(never)]
unsafe fn return_zero(frame: *mut Frame, signature: &Signature) -> Exit {
    // SAFETY: the plan is the call's.
    unsafe {
        (*frame).zero_result(&signature.plan);
        (*frame).finish(&signature.plan)
    }
}

/// Comes after the chains are let go, since a hook that has ended may have owned the result.
///
/// # Safety
/// `frame` must hold a call of a method with that signature, and its result.
#[cold]
#[inline(never)]
unsafe fn end_held(held: HeldValues, frame: *mut Frame, signature: &Signature) {
    // SAFETY: the frame holds such a call, whose second argument is its selector.
    unsafe {
        let name: Option<Sel> = (*frame).register(signature.returning.receiver_register() + 1);
        if let Some(name) = name {
            held.end(signature, name.canonical(), &mut *frame);
        }
    }
}

impl Call {
    /// The class's instead hooks come first, then the object's.
    #[inline(always)]
    fn instead_step(&self, index: usize) -> Option<&'static Step> {
        let outer = &self.outer.instead;
        outer.get(index).or_else(|| self.inner?.instead.get(index - outer.len()))
    }

    #[inline(always)]
    fn run_step(&self, step: &Step) {
        self.run_handler(step.handler, step.context);
    }

    #[inline(always)]
    fn run_handler(&self, handler: Handler, context: *mut c_void) {
        // SAFETY: the program installed this handler with this context.
        unsafe { handler(ptr::from_ref(self).cast_mut(), context) };
        self.end_invocation();
    }

    #[inline(always)]
    fn run_steps(&self, steps: &Steps) {
        self.run_steps_with(steps, steps.first_context());
    }

    #[inline(always)]
    fn run_steps_with(&self, steps: &Steps, first_context: *mut c_void) {
        #[cold]
        #[inline(never)]
        fn run_rest(call: &Call, steps: &Steps) {
            steps.rest.iter().for_each(|step| call.run_step(step));
        }
        if let Some(step) = &steps.first {
            self.run_handler(step.handler, first_context);
            if !steps.rest.is_empty() {
                run_rest(self, steps);
            }
        }
    }

    #[inline(never)]
    fn run_any_catching(&self) {
        self.run_catching(|call| {
            call.run_up_to_after();
            call.run_counted(&call.outer.after);
            call.inner.inspect(|inner| call.run_counted(&inner.after));
        });
    }

    /// If `whole` throws, the after hooks that always run, and have not, still do.
    #[inline(always)]
    fn run_catching(&self, whole: impl FnOnce(&Call)) {
        if let Some(caught) = catch_any(move || whole(self)) {
            self.pass_exception(caught, self.afters_begun.get());
        }
    }

    #[inline(always)]
    fn run_counted(&self, after: &Steps) {
        #[cold]
        #[inline(never)]
        fn run_rest(call: &Call, steps: &Steps) {
            steps.rest.iter().for_each(|step| run(call, step));
        }
        #[inline(always)]
        fn run(call: &Call, step: &Step) {
            call.afters_begun.update(|count| count + 1);
            call.run_step(step);
        }
        if let Some(step) = &after.first {
            run(self, step);
            if !after.rest.is_empty() {
                run_rest(self, after);
            }
        }
    }

    /// Goes on with after hook number `next`. An exception from one takes the place of this one.
    #[cold]
    #[inline(never)]
    fn pass_exception(&self, caught: Caught, next: usize) -> ! {
        self.end_invocation();
        self.next_instead.set(None);
        self.exception.set(caught.object());
        // An earlier run of the method may have left a result.
        self.has_result.update(|has_result| has_result && next > 0);
        let after = self.outer.after.iter().chain(self.inner.iter().flat_map(|it| it.after.iter()));
        for (index, step) in after.enumerate().skip(next).filter(|(_, step)| step.runs_always()) {
            if let Some(newer) = catch_any(|| self.run_step(step)) {
                self.pass_exception(newer, index + 1);
            }
        }
        caught.rethrow()
    }

    #[inline(always)]
    fn run_up_to_after(&self) {
        self.run_steps(&self.outer.before);
        if let Some(inner) = self.inner {
            self.run_steps(&inner.before);
        }
        self.run_from(0);
        self.next_instead.set(None);
        if !self.has_result.replace(true) {
            // SAFETY: the plan is this call's.
            unsafe { self.frame().zero_result(&self.signature.plan) };
        }
    }

    /// Runs instead hook number `index`, or the method if there is no such hook.
    #[inline(always)]
    fn run_from(&self, index: u32) {
        match self.instead_step(index as usize) {
            Some(step) => {
                self.next_instead.set(NonZeroU32::new(index + 1));
                self.run_step(step);
            }
            None => self.run_method(),
        }
    }

    #[inline(always)]
    fn run_method(&self) {
        let is_variadic =
            self.outer.is_variadic || self.inner.is_some_and(|chain| chain.is_variadic);
        let unnamed = if is_variadic { self.unnamed_stack_bytes() } else { 0 };
        // SAFETY: they are this call's, and the extra bytes can be read.
        unsafe { self.call_method(self.frame, self.signature, unnamed) };
    }

    /// Takes the frame and the signature from a caller that has them in registers.
    ///
    /// # Safety
    /// They must be this call's, and `unnamed` bytes after the stack arguments must be readable.
    #[inline(always)]
    unsafe fn call_method(&self, frame: *mut Frame, signature: &Signature, unnamed: usize) {
        // SAFETY: the frame holds a call of this method.
        unsafe {
            if signature.is_register_only && unnamed == 0 {
                arch::call_without_stack(frame, self.imp.get(), signature.returns_integers);
            } else {
                self.call_with_memory(unnamed);
            }
        }
        self.has_result.set(true);
    }

    /// # Safety
    /// `unnamed` bytes after the stack arguments must be readable.
    #[cold]
    #[inline]
    unsafe fn call_with_memory(&self, unnamed: usize) {
        let plan = &self.signature.plan;
        // SAFETY: the plan is this call's, and the unnamed bytes can be read.
        unsafe {
            match self.instance() {
                Some(_) => Frame::call(self.frame, plan, self.imp.get(), unnamed),
                // A send to nil would leave a result in memory as it was.
                None => self.frame().zero_result(plan),
            }
        }
    }

    #[inline]
    fn unnamed_stack_bytes(&self) -> usize {
        let start = self.frame().stack.addr() + self.signature.plan.stack_size;
        sys::peek::readable_stack(start, VARIADIC_BYTES) & !15
    }

    #[inline]
    pub(crate) fn invoke_original(&self) {
        if let Some(index) = self.next_instead.get() {
            let outer = Suspended::new(self);
            self.run_from(index.get());
            drop(outer);
            self.update_invocation();
        }
    }
}

/// An instead handler that is waiting for the hooks inside it, or for the method. They may throw.
struct Suspended<'a> {
    call: &'a Call,
    next_instead: Option<NonZeroU32>,
    invocation: Id,
    /// The token of a hook that must not run from within its own handler. The method is not that.
    left: Option<NonZeroU64>,
}

impl<'a> Suspended<'a> {
    #[inline(always)]
    fn new(call: &'a Call) -> Self {
        let next_instead = call.next_instead.take();
        let left = call.inside.get().and_then(|_| NonZeroU64::new(call.inside.take()?.leave()));
        Suspended { call, next_instead, invocation: call.invocation.take(), left }
    }
}

impl Drop for Suspended<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.call.end_invocation();
        self.call.next_instead.set(self.next_instead);
        self.call.invocation.set(self.invocation);
        if let Some(token) = self.left {
            self.call.inside.set(Inside::enter(token.get()));
        }
    }
}
