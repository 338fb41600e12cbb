//! Runs a hooked call. The stub (`arch/*/hook.rs`) saves the registers in a record, and then:
//!
//! 1. [`begin`] finds the chains and runs the before hooks.
//! 2. With nothing more to do, the stub jumps to the method. Otherwise it calls the method in place.
//! 3. [`end`] runs the after hooks, and hands the result to the caller.
//!
//! Instead hooks run the method from further down, so such a call is all over in `begin`.
//!
//! That is the general path. On x86-64 the stub has a shortcut for the commonest chains, which it
//! leaves for this path as soon as a handler changes the call. Neither path allocates or takes a
//! lock, as a rule: docs/hooks.md lists the calls that do.

use std::mem;
use std::num::{NonZeroU32, NonZeroU64};
use std::ptr;

use super::call::{Call, Progress};
use super::caller;
use super::chain::{Callback, Chain, IS_CHECKED, Step};
use super::locate::locate;
use super::own_chain::own_chain;
use super::reentry::Inside;
use super::site::Site;
use super::site_table;
use crate::abi::{EntryKind, Id, Imp, Object};
use crate::arch::{self, Frame, Link};
use crate::dispatch::find_method;
use crate::invocation::{Family, References};
use crate::memory::{Strong, return_value};
use crate::sys::hazard::Protected;
use crate::sys::{KeptErrno, Thread, errno};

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
    unsafe { call.find_hooks(&*call.site.get()) };
    for chain in call.chains() {
        chain.before().iter().for_each(|step| call.watch(step));
    }
    call.go_on()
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
    class != site.layer.class
        && find_method(class, site.layer.selector()).is_some_and(|first| {
            !ptr::eq(first.entry(), chain.method.unwrap_or(site.layer.covered()))
        })
}

/// The IMP for a call that holds these chains.
#[inline]
pub(super) fn imp_for(site: &Site, of_class: Option<&Chain>, own: Option<&Chain>) -> Imp {
    let covered = site.layer.covered();
    match own.and_then(Chain::stand_in) {
        // An object's chain stands in for an optional method, unless the class has gained one.
        Some((_, imp)) if covered.kind == EntryKind::Missing => imp,
        _ => of_class.and_then(|chain| chain.method).unwrap_or(covered).imp(),
    }
}

impl Call {
    /// # Safety
    /// The call must be beginning, at this site.
    #[inline]
    unsafe fn find_hooks(&self, site: &'static Site) {
        self.is_general.set(true);
        let encoded = site.signature();
        let signature =
            locate(self.frame(), encoded, site.layer.selector(), Some(site.layer.class));
        self.set_signature(signature);
        let receiver = self.receiver();

        // SAFETY: the slot is this call's alone, and `finish` forgets the chains before it lets
        // them go.
        let (of_class, own) = unsafe {
            let announced = if self.lacks_slot { None } else { site.chain.hold_in(&self.slot) };
            let of_class = match announced {
                Some(chain) if !chain.is_outdated => announced,
                _ if site.chain.is_empty() => None,
                _ => self.keep(0, site_table::hold_chain(site)),
            };
            let own = match receiver.filter(|_| site.has_object_hooks()) {
                Some(receiver) => own_chain(site, receiver),
                None => None,
            };
            let own = match own {
                Some(own) if announced.is_none() && !self.lacks_slot => own.hold_in(&self.slot),
                Some(own) => self.keep(1, own.hold()),
                None => None,
            };
            (of_class, own)
        };
        let imp = imp_for(site, of_class, own);
        let is_forwarded = ptr::fn_addr_eq(imp, encoded.returning.forward());
        self.imp.set(if is_forwarded { signature.returning.forward() } else { imp });

        let of_class = of_class.map(|chain| match chain.for_super() {
            Some(for_super) if is_super_send(chain, site, receiver) => for_super,
            _ => chain,
        });
        self.outer.set(of_class.or(own));
        self.inner.set(of_class.and(own));
        self.watch_receiver();

        let tail_caller_catches = self.tail_caller().is_some_and(|it| it.catches());
        self.progress.catches.set(tail_caller_catches || self.chains().any(|chain| chain.catches));
        let family = site.family();
        if family != Family::None && ptr::eq(signature, encoded) {
            self.progress.callers_family.set(family);
            self.progress.methods_family.set(family);
            // SAFETY: the call is beginning, and its message is of that family.
            self.references.replace(unsafe { References::of_call(family, receiver) });
        }
    }

    /// # Safety
    /// The result must not be used once the call has finished.
    unsafe fn keep(&self, index: usize, hold: Option<Protected<Chain>>) -> Option<&'static Chain> {
        // SAFETY: the chain does not move with its hold, which lasts until the call has finished.
        let chain = hold.as_deref().map(|chain| unsafe { &*ptr::from_ref(chain) });
        self.holds[index].set(hold);
        chain
    }

    /// The hooked call whose method has made this one as a tail call.
    #[inline]
    fn tail_caller(&self) -> Option<&Call> {
        let Link { frame_pointer, return_address, .. } = self.own_link.get();
        // SAFETY: such a method was given its call's link as its frame pointer, and has not returned.
        (return_address != 0).then(|| unsafe { Call::with_link_at(frame_pointer) })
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

    /// Runs a before or an after hook.
    #[inline]
    pub(super) fn watch(&self, step: &Step) {
        self.errno.set(errno::get());
        self.has_set_result.set(false);
        self.run(step.callback);
        self.watcher_returned();
    }

    /// Only a handler that sets the result may say why with `errno`.
    #[inline]
    pub(super) fn watcher_returned(&self) {
        let kept = if self.has_set_result.get() { errno::get() } else { self.errno.get() };
        self.end_invocation();
        errno::set(kept);
    }

    /// Comes after the before hooks.
    #[inline]
    pub(super) fn go_on(&self) -> Next {
        let (mut has_instead, mut has_after, mut named) = (false, false, 0);
        for chain in self.chains() {
            has_instead |= !chain.instead().is_empty();
            has_after |= !chain.after().is_empty();
            named = named.max(chain.named_after);
        }
        if named > 2 {
            self.hold_named_objects(named as usize);
        }
        let must_return_here = has_after || self.is_changed.get();
        if has_instead
            || self.has_lost_receiver()
            || must_return_here && !self.lacks_slot && *IS_CHECKED
        {
            self.run_from(0);
            self.progress.next_instead.set(None);
            if !self.has_result.get() {
                self.zero_result();
            }
            self.run_after_and_return();
            return Next::Return;
        }
        self.before_method();
        if !must_return_here {
            self.finish(drop);
            return Next::Jump;
        }
        if has_after && !self.signature().fits_registers {
            self.keep_memory_arguments(true);
        }
        Next::Call
    }

    /// A send to nil would leave a result in memory as it was.
    #[inline]
    fn has_lost_receiver(&self) -> bool {
        self.progress.has_other_receiver.get() && self.receiver().is_none()
    }

    fn zero_result(&self) {
        self.references.borrow_mut().set_result(None);
        // SAFETY: the plan is this call's.
        unsafe { self.frame().zero_result(&self.signature().plan) };
        self.complete_result();
    }

    #[inline]
    fn before_method(&self) {
        let family = self.progress.methods_family.get();
        if family != Family::None {
            self.references.borrow_mut().before_method(family, self.receiver());
        }
        if let Some(wide) = self.wide() {
            let signature = self.signature();
            // SAFETY: only this call uses its spare room.
            unsafe { (*wide).expect_result(signature.may_return_stacked()) };
        }
    }

    /// # Safety
    /// The method must just have returned, to that address.
    #[inline]
    unsafe fn method_returned(&self, returned_to: usize) {
        let Progress { callers_family, methods_family, .. } = &self.progress;
        // SAFETY: the stub has saved the method's result, and no other code has run. A method of a
        // family returns an object.
        unsafe {
            let word = self.frame().integer_result::<usize>();
            if let Some(result) = return_value::take_over(word, returned_to) {
                // ARC autoreleases no owned result, so an attribute has taken this one out of its family.
                if callers_family.get() == methods_family.take() {
                    callers_family.take();
                }
                self.references.borrow_mut().set_result(Some(Strong::adopt(result)));
            } else if methods_family.get() != Family::None {
                let result = self.frame().integer_result();
                self.references.borrow_mut().after_method(methods_family.get(), result);
            } else if self.has_result.get() {
                self.references.borrow_mut().set_result(None);
            }
        }
        self.use_kept_arguments();
        self.has_result.set(true);
    }

    /// The after hooks that have not begun, each counted as it is given.
    #[inline]
    pub(super) fn next_after(&self) -> Option<&'static Step> {
        let mut index = self.progress.afters_begun.get() as usize;
        for chain in self.chains() {
            if let Some(step) = chain.after().get(index) {
                self.progress.afters_begun.update(|count| count + 1);
                return Some(step);
            }
            index -= chain.after().len();
        }
        None
    }

    #[inline]
    pub(super) fn run_after_and_return(&self) {
        while let Some(step) = self.next_after() {
            self.watch(step);
        }
        let family = self.progress.callers_family.get();
        let own_link = self.own_link.get();
        let link = if own_link.return_address != 0 { own_link } else { self.link.get() };
        if family == Family::None && self.references.borrow().is_empty() {
            return self.finish(drop);
        }
        // SAFETY: a method of a family returns an object.
        let result = (family != Family::None).then(|| unsafe { self.frame().integer_result() });
        self.finish(|references| {
            if let Some(unowned) = references.finish(family, result.flatten()) {
                // SAFETY: the reference passes on, and the call is about to return there.
                unsafe { return_value::autorelease(Some(unowned.into_raw()), link.return_address) };
            }
        });
    }

    /// Lets go of the hooks, and then has `settle` end the references, since a hook may be all that
    /// owns the result. Both run the program's code, which may throw: the call is then finished again.
    #[inline]
    pub(super) fn finish(&self, settle: impl FnOnce(References)) {
        let is_holding = !self.references.borrow().is_empty();
        let is_owed = self.progress.callers_family.get() != Family::None;
        self.outer.take();
        self.inner.take();
        self.progress.reset();
        self.kept.reset();
        self.slot.withdraw();
        self.holds.iter().for_each(|hold| drop(hold.take()));
        if is_holding || is_owed {
            let _errno = KeptErrno::new();
            settle(self.references.take());
        }
        if self.lacks_slot
            && let Some(thread) = Thread::existing()
        {
            thread.locals.calls.trim(self);
        }
        // Last, since the stub's unwind table needs the link that it has made.
        if self.own_link.get().return_address != 0 {
            self.link.set(self.own_link.take());
        }
    }

    /// Runs instead hook number `index`, or the method if there is no such hook. The class's hooks
    /// come first.
    #[inline]
    fn run_from(&self, index: u32) {
        match self.chains().flat_map(Chain::instead).nth(index as usize) {
            Some(step) => {
                self.progress.next_instead.set(NonZeroU32::new(index + 1));
                self.run(step.callback);
                if self.invocation.get().is_some() {
                    let _errno = KeptErrno::new();
                    self.end_invocation();
                }
            }
            None => self.run_method_from_copy(),
        }
    }

    #[inline]
    fn run_method_from_copy(&self) {
        /// Only a method with an argument can be variadic, so for any other a large frame is spared.
        const WITH_NO_ARGUMENTS: usize = 4096;
        self.forget_dead_receiver();
        if self.has_lost_receiver() {
            return self.zero_result();
        }
        self.before_method();
        let (signature, frame) = (self.signature(), self.frame.get());
        // SAFETY: the call has not returned, and the frame holds a call of its IMP. The bytes are in
        // the caller's frame.
        unsafe {
            let mut size = caller::frame_bytes(self.link.get(), (*frame).stack.addr());
            if signature.arguments.len() == 2 {
                size = size.min(WITH_NO_ARGUMENTS);
            }
            let call = || {
                arch::call_from_copy(frame, self.imp.get(), size, self.wide().unwrap_or_default())
            };
            let returned_to = if !arch::PASSES_ARGUMENTS_INDIRECTLY || signature.fits_registers {
                call()
            } else if self.progress.has_run_method.replace(true) {
                Frame::with_copies(frame, &signature.plan, call)
            } else {
                self.keep_memory_arguments(false);
                call()
            };
            self.method_returned(returned_to);
        }
    }

    #[inline]
    pub(crate) fn invoke_original(&self) {
        if let Some(index) = self.progress.next_instead.get() {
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
    #[inline]
    fn new(call: &'a Call) -> Self {
        let next_instead = call.progress.next_instead.take();
        let left = call.inside.take().and_then(|inside| NonZeroU64::new(inside.leave()));
        Suspended { call, next_instead, invocation: call.invocation.take(), left }
    }
}

impl Drop for Suspended<'_> {
    #[inline]
    fn drop(&mut self) {
        self.call.use_kept_arguments();
        self.call.end_invocation();
        self.call.progress.next_instead.set(self.next_instead);
        self.call.invocation.set(self.invocation);
        if let Some(token) = self.left {
            self.call.inside.set(Inside::enter(token.get()));
        }
    }
}
