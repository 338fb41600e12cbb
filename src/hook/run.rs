//! Runs a hooked call. The stub (`arch/*/hook.rs`) saves the registers in a record, and then:
//!
//! 1. [`begin`] finds the chains and runs the before hooks.
//! 2. With nothing more to do, the stub jumps to the method. Otherwise it calls the method in place.
//! 3. [`end`] runs the after hooks, and hands the result to the caller.
//!
//! Instead hooks run the method from further down, so such a call is all over in `begin`.
//!
//! That is the general path. On x86-64 the stub has a shortcut for the commonest chains, which it
//! leaves for this path as soon as a handler changes the call.
//!
//! A call allocates only if a handler asks for the invocation or sets an object, or to copy
//! arguments in memory: over 256 bytes for a block, or over 832 for an after hook. It takes a short
//! lock only:
//!
//! - to find the own hooks of an object that has no header;
//! - to remove a hook that runs once;
//! - when a handler changes the receiver or the selector;
//! - as the last call to leave a chain that has been replaced;
//! - as the first call since a superclass's hooks changed, which also allocates.

use std::cell::Cell;
use std::mem::{self, ManuallyDrop};
use std::num::{NonZeroU32, NonZeroU64};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::call::{Call, Progress};
use super::caller;
use super::chain::{Callback, Chain, Step};
use super::own_chain::own_chain;
use super::reentry::Inside;
use super::site::Site;
use super::site_table;
use crate::abi::{EntryKind, Id, Imp, Object};
use crate::arch::{self, Frame, Link, seldom};
use crate::dispatch::find_method;
use crate::invocation::{Family, References};
use crate::memory::{Strong, return_value};
use crate::sys::hazard::Protected;
use crate::sys::{KeptErrno, Thread, checkers, errno};

/// What the stub is to do next.
#[repr(u8)]
pub enum Next {
    /// Call the method in place, and then [`end`].
    Call,
    /// Jump to the method. The call has ended.
    Jump,
    /// Return the frame's result. The call has ended.
    Return,
}

/// # Safety
/// The stub must just have taken the record, for a call of its site's method.
pub unsafe extern "C-unwind" fn begin(call: &Call) -> Next {
    // SAFETY: the receiver is alive, and so is its site.
    let Some(outer) = (unsafe { call.find_hooks(&*call.site.get()) }) else {
        call.finish();
        return Next::Jump;
    };
    call.watch_all(&outer.before);
    if let Some(inner) = call.inner.get() {
        call.watch_all(&inner.before);
    }
    call.go_on(outer)
}

/// # Safety
/// The method must just have returned in place, to that address.
pub unsafe extern "C-unwind" fn end(call: &Call, returned_to: usize) {
    call.leave_shortcut();
    // SAFETY: the method has just returned there.
    unsafe { call.method_returned(returned_to) };
    call.run_after_and_return();
}

/// Whether the receiver has an override that has run the hooks that cover overrides.
#[inline]
pub(super) fn is_super_send(chain: &Chain, site: &'static Site, receiver: Id) -> bool {
    let Some(class) = receiver.map(Object::class) else { return false };
    !site.layer.is_for_messages()
        && class != site.layer.class
        && find_method(class, site.layer.selector()).is_some_and(|first| {
            !ptr::eq(first.entry(), chain.method.unwrap_or(site.layer.covered()))
        })
}

/// The IMP for a call that holds these chains.
#[inline]
pub(super) fn imp_for(site: &Site, of_class: Option<&Chain>, own: Option<&Chain>) -> Imp {
    let covered = site.layer.covered();
    match own.and_then(Chain::zero_method) {
        // An object's chain answers for an optional method, unless the class has gained one.
        Some((_, imp)) if covered.kind == EntryKind::Missing => imp,
        _ => of_class.and_then(|chain| chain.method).unwrap_or(covered).imp(),
    }
}

/// The step of that number, where the class's steps come before the object's.
#[inline(always)]
fn nth(
    outer: &'static [Step],
    inner: impl FnOnce() -> Option<&'static [Step]>,
    index: u32,
) -> Option<&'static Step> {
    let index = index as usize;
    outer.get(index).or_else(|| inner()?.get(index - outer.len()))
}

impl Call {
    /// Gives the outer chain, unless the call has no hooks.
    ///
    /// # Safety
    /// The call must be beginning, at this site.
    #[inline(always)]
    unsafe fn find_hooks(&self, site: &'static Site) -> Option<&'static Chain> {
        self.is_general.set(true);
        let encoded = site.signature();
        let signature = self.locate(encoded, site.layer.selector(), Some(site.layer.class));
        self.set_signature(signature);
        let receiver = self.receiver();

        // SAFETY: the slot is this call's alone, and `finish` forgets the chains before it lets
        // them go.
        let outer = unsafe {
            let announced =
                if seldom(self.lacks_slot) { None } else { site.chain.hold_in(&self.slot) };
            match announced {
                Some(chain) if chain.is_for_every_call() && !site.has_object_hooks() => {
                    self.imp.set(imp_for(site, announced, None));
                    announced
                }
                _ => self.find_chains(site, receiver, announced),
            }
        };
        self.outer.set(outer);
        self.progress.catches.update(|catches| catches | outer.is_some_and(|it| it.catches));
        self.watch_receiver(receiver);
        if let Some(tail_caller) = self.tail_caller() {
            self.progress.catches.update(|catches| catches | tail_caller.catches());
        }
        if seldom(!ptr::eq(signature, encoded)) {
            if ptr::fn_addr_eq(self.imp.get(), encoded.returning.forward()) {
                self.imp.set(signature.returning.forward());
            }
        } else if let family @ (Family::Create | Family::Init) = site.family()
            && outer.is_some()
        {
            self.progress.callers_family.set(family);
            self.progress.methods_family.set(family);
            // SAFETY: the call is beginning, and its message is of that family.
            *self.references() = unsafe { References::of_call(family, receiver) };
        }
        outer
    }

    /// Finds the IMP and the inner chain too. Gives the outer one.
    ///
    /// # Safety
    /// `announced` must be what the call's slot holds of the site's chain.
    #[cold]
    #[inline(never)]
    unsafe fn find_chains(
        &self,
        site: &'static Site,
        receiver: Id,
        announced: Option<&'static Chain>,
    ) -> Option<&'static Chain> {
        let own = match receiver {
            Some(ref receiver) if site.has_object_hooks() => own_chain(site, receiver),
            _ => None,
        };
        // SAFETY: the slot is this call's alone, and `finish` forgets the chains before it lets
        // them go.
        let (of_class, own) = unsafe {
            let of_class = match announced {
                Some(chain) if !chain.is_outdated => announced,
                _ if site.chain.is_empty() => None,
                _ => self.keep(0, site_table::hold_chain(site)),
            };
            let own = match own {
                Some(own) if announced.is_none() && !self.lacks_slot => own.hold_in(&self.slot),
                Some(own) => self.keep(1, own.hold()),
                None => None,
            };
            (of_class, own)
        };
        self.imp.set(imp_for(site, of_class, own));
        let Some(of_class) = of_class else { return own };
        self.inner.set(own);
        self.progress.catches.set(own.is_some_and(|own| own.catches));
        match of_class.for_super() {
            Some(for_super) if is_super_send(of_class, site, receiver) => Some(for_super),
            _ => Some(of_class),
        }
    }

    /// # Safety
    /// The result must not be used once the call has finished.
    unsafe fn keep(&self, index: usize, hold: Option<Protected<Chain>>) -> Option<&'static Chain> {
        // SAFETY: the chain does not move with its hold, which lasts until the call has finished.
        let chain = hold.as_deref().map(|chain| unsafe { &*ptr::from_ref(chain) });
        self.holds[index].set(hold);
        self.has_extras.set(true);
        chain
    }

    /// The hooked call whose method has made this one as a tail call.
    #[inline]
    fn tail_caller(&self) -> Option<&Call> {
        let Link { frame_pointer, return_address, .. } = self.own_link.get();
        // SAFETY: such a method was given its call's link as its frame pointer, and has not returned.
        seldom(return_address != 0).then(|| unsafe { Call::with_link_at(frame_pointer) })
    }

    /// # Safety
    /// The address must be that of the link of a call that outlives the result.
    pub(super) unsafe fn with_link_at<'a>(address: usize) -> &'a Call {
        // SAFETY: the link is inside its record.
        unsafe { &*ptr::with_exposed_provenance(address - mem::offset_of!(Call, link)) }
    }

    pub(super) fn catches(&self) -> bool {
        self.leave_shortcut();
        self.progress.catches.get()
    }

    #[inline]
    fn run(&self, Callback { handler, context }: Callback) {
        if let Some(handler) = handler {
            // SAFETY: the program installed this handler with this context.
            unsafe { handler(ptr::from_ref(self).cast_mut(), context) };
        }
    }

    #[inline(always)]
    fn watch_all(&self, steps: &[Step]) {
        for step in steps {
            self.watch(step);
        }
    }

    /// Runs a before or an after hook.
    #[inline(always)]
    pub(super) fn watch(&self, step: &Step) {
        self.errno.set(errno::get());
        self.progress.has_set_result.set(false);
        self.run(step.callback);
        self.watcher_returned();
    }

    /// Only a handler that sets the result may say why with `errno`.
    #[inline(always)]
    pub(super) fn watcher_returned(&self) {
        let kept = if self.progress.has_set_result.get() { errno::get() } else { self.errno.get() };
        self.end_invocation();
        errno::set(kept);
    }

    /// Comes after the before hooks.
    #[inline(always)]
    pub(super) fn go_on(&self, outer: &Chain) -> Next {
        let inner = self.inner.get().unwrap_or(outer);
        if seldom(outer.named_after | inner.named_after != 0) {
            self.hold_named_objects(outer.named_after.max(inner.named_after) as usize);
        }
        let has_after = !outer.after.is_empty() || !inner.after.is_empty();
        let must_return_here = has_after || self.progress.is_changed.get() || self.has_old_chain();
        // Valgrind and AddressSanitizer end a backtrace at a call that runs in place, so they are
        // shown ordinary frames for a thread's outermost calls.
        let is_checked = || seldom(checkers::walk_only_the_stack()) && !self.lacks_slot;
        if !outer.instead.is_empty()
            || !inner.instead.is_empty()
            || self.has_lost_receiver()
            || must_return_here && is_checked()
        {
            match outer.instead.first() {
                Some(step) => self.run_instead(step, 0),
                None => self.run_first_step(),
            }
            self.return_after_instead();
            return Next::Return;
        }
        self.before_method();
        if !must_return_here {
            self.finish();
            return Next::Jump;
        }
        if has_after && !self.signature().fits_registers {
            // SAFETY: the caller has put that many bytes on the stack.
            unsafe { self.keep_memory_arguments(self.signature().plan.stack_size) };
        }
        Next::Call
    }

    /// A hook that is gone, as one that runs once is, may be all that owns the receiver.
    #[inline]
    fn has_old_chain(&self) -> bool {
        let is_old = |hold: &Cell<Option<Protected<Chain>>>| {
            let held = hold.take();
            let is_old = held.as_ref().is_some_and(Protected::is_retired);
            hold.set(held);
            is_old
        };
        self.slot.must_reclaim.load(Relaxed)
            || self.has_extras.get() && self.holds.iter().any(is_old)
    }

    #[inline(always)]
    pub(super) fn return_after_instead(&self) {
        if seldom(!self.has_result.get()) {
            self.zero_result();
        }
        self.run_after_and_return();
    }

    /// A send to nil would leave a result in memory as it was.
    #[inline]
    fn has_lost_receiver(&self) -> bool {
        seldom(self.progress.has_other_receiver.get()) && self.receiver().is_none()
    }

    #[inline(never)]
    fn zero_result(&self) {
        if self.has_extras.get() {
            self.references().set_result(None);
        }
        // SAFETY: the plan is this call's.
        unsafe { self.frame().zero_result(&self.signature().plan) };
        self.complete_result();
    }

    #[inline(always)]
    fn before_method(&self) {
        let family = self.progress.methods_family.get();
        if seldom(family != Family::None) {
            self.references().before_method(family, self.receiver());
        }
        if let Some(wide) = self.wide() {
            let signature = self.signature();
            // SAFETY: only this call uses its spare room.
            unsafe { (*wide).expect_result(signature.may_return_stacked()) };
        }
    }

    /// # Safety
    /// The method must just have returned, to that address.
    #[inline(always)]
    unsafe fn method_returned(&self, returned_to: usize) {
        let Progress { callers_family, methods_family, .. } = &self.progress;
        // SAFETY: the stub has saved the method's result, and no other code has run. A method of a
        // family returns an object.
        unsafe {
            let word = self.frame().integer_result::<usize>();
            if let Some(result) = return_value::take_over(word, returned_to) {
                self.leave_shortcut();
                // ARC autoreleases no owned result, so an attribute has taken this one out of its family.
                if callers_family.get() == methods_family.take() {
                    callers_family.take();
                }
                self.references().set_result(Some(Strong::adopt(result)));
            } else if seldom(methods_family.get() != Family::None) {
                let result = self.frame().integer_result();
                self.references().after_method(methods_family.get(), result);
            } else if seldom(self.has_extras.get()) {
                self.references().set_result(None);
            }
        }
        self.use_kept_arguments();
        self.has_result.set(true);
    }

    /// The first after hook that has not begun, which from now on has.
    #[inline(always)]
    pub(super) fn next_after(&self) -> Option<&Step> {
        let (index, outer) = (self.progress.afters_begun.get(), &self.outer.get()?.after);
        let step = nth(outer, || Some(&self.inner.get()?.after), index)?;
        self.progress.afters_begun.set(index + 1);
        Some(step)
    }

    #[inline(always)]
    pub(super) fn run_after_and_return(&self) {
        while let Some(step) = self.next_after() {
            self.watch(step);
        }
        if seldom(self.has_extras.get()) { self.hand_result_over() } else { self.finish() }
    }

    /// The hooks go first, since one of them may be all that owns the result.
    #[inline(never)]
    fn hand_result_over(&self) {
        let (family, errno) = (self.progress.callers_family.get(), KeptErrno::new());
        self.own_borrowed_result();
        self.end_hooks();
        self.end_extras();
        let result = match family {
            Family::None => None,
            // SAFETY: a method of a family returns an object.
            _ => unsafe { self.frame().integer_result() },
        };
        let references = mem::take(&mut *self.references());
        if let Some(unowned) = references.finish(family, result) {
            let link = if self.tail_caller().is_some() { &self.own_link } else { &self.link };
            // SAFETY: the reference passes on, and the call is about to return there.
            unsafe {
                return_value::autorelease(Some(unowned.into_raw()), link.get().return_address)
            };
        }
        drop(errno);
        self.leave();
    }

    /// Ends the call, and all its references. That runs the program's code, which may throw: the
    /// call is then finished again.
    #[inline(always)]
    pub(super) fn finish(&self) {
        #[inline(never)]
        fn release_all(call: &Call) {
            let _errno = KeptErrno::new();
            call.end_extras();
            let references = mem::take(&mut *call.references());
            drop(references);
        }
        self.end_hooks();
        if seldom(self.has_extras.get()) {
            release_all(self);
        }
        self.leave();
    }

    #[inline(always)]
    fn end_hooks(&self) {
        self.outer.take();
        self.inner.take();
        self.progress.reset();
        self.slot.withdraw();
    }

    #[inline]
    fn end_extras(&self) {
        self.kept.reset();
        self.holds.iter().for_each(|hold| drop(hold.take()));
    }

    /// Comes last, since the stub's unwind table needs the link that it has made.
    #[inline(always)]
    fn leave(&self) {
        if seldom(self.lacks_slot)
            && let Some(thread) = Thread::existing()
        {
            thread.locals.calls.trim(self);
        }
        if self.tail_caller().is_some() {
            self.link.set(self.own_link.take());
        }
    }

    /// Runs instead hook number `index`, or the method if there is no such hook.
    #[inline(always)]
    fn run_from(&self, index: u32) {
        // On the shortcut there is no other instead hook, and the chain may not have been read.
        let outer = match self.outer.get() {
            Some(outer) if self.is_general.get() => &*outer.instead,
            _ => &[],
        };
        match nth(outer, || Some(&self.inner.get()?.instead), index) {
            Some(step) => self.run_instead(step, index),
            None => self.run_method_from_copy(),
        }
    }

    #[inline(never)]
    fn run_first_step(&self) {
        self.run_from(0);
    }

    #[inline(always)]
    pub(super) fn run_instead(&self, step: &Step, index: u32) {
        self.progress.next_instead.set(NonZeroU32::new(index + 1));
        self.run(step.callback);
        self.progress.next_instead.set(None);
        if seldom(self.invocation.get().is_some()) {
            let _errno = KeptErrno::new();
            self.end_invocation();
        }
    }

    #[inline(always)]
    fn run_method_from_copy(&self) {
        let has_run = self.has_run_method.replace(true);
        if seldom(has_run) {
            self.forget_dead_receiver();
        }
        if self.has_lost_receiver() {
            return self.zero_result();
        }
        self.before_method();
        let frame = self.frame.get();
        // SAFETY: the call has not returned, and the frame holds a call of its IMP. The bytes are in
        // the caller's frame.
        unsafe {
            let stack = self.callers_stack().addr();
            let mut size = caller::frame_bytes(self.link.get(), stack);
            if seldom(size > caller::WITH_NO_ARGUMENTS) {
                size = size.min(caller::most_for(self.signature(), stack));
            }
            let call = || {
                arch::call_from_copy(frame, self.imp.get(), size, self.wide().unwrap_or_default())
            };
            let returned_to =
                if !arch::PASSES_ARGUMENTS_INDIRECTLY || self.signature().fits_registers {
                    call()
                } else if has_run {
                    Frame::with_copies(frame, &self.signature().plan, call)
                } else {
                    self.keep_indirect_arguments(size);
                    call()
                };
            self.method_returned(returned_to);
        }
    }

    #[inline(always)]
    pub(crate) fn invoke_original(&self) {
        if let Some(index) = self.progress.next_instead.get() {
            let outer = Suspended::new(self);
            self.run_from(index.get());
            // In line, where dropping it would be a call.
            ManuallyDrop::new(outer).resume();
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
        let next_instead = call.progress.next_instead.take();
        let mut left = None;
        if seldom(call.inside.get().is_some()) {
            left = call.inside.take().and_then(|inside| NonZeroU64::new(inside.leave()));
        }
        Suspended { call, next_instead, invocation: call.invocation.take(), left }
    }

    #[inline(always)]
    fn resume(&self) {
        self.call.end_invocation();
        self.call.progress.next_instead.set(self.next_instead);
        self.call.invocation.set(self.invocation);
        if let Some(token) = self.left {
            arch::less_common();
            self.call.inside.set(Inside::enter(token.get()));
        }
    }
}

impl Drop for Suspended<'_> {
    fn drop(&mut self) {
        self.call.use_kept_arguments();
        self.resume();
    }
}
