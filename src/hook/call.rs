//! A hooked call. Its arguments stay in the frame that the stub saved: handlers read and write them
//! there, and the method is called by loading them again. Nothing here allocates or takes a lock,
//! unless a handler asks for an invocation.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::{mem, ptr};

use super::chain::{Chain, Step, Steps};
use super::site::Site;
use crate::abi::{Id, Imp, Object, Sel};
use crate::arch::{self, Exit, Frame};
use crate::invocation::{Invocation, LiveCall, Signature, Slot, unhooked_imp};
use crate::memory::{Extra, Strong};
use crate::sys::hazard::Held;
use crate::sys::{self, Result, refusal};

/// How much of the caller's stack a variadic method is given, beyond its named arguments.
const VARIADIC_BYTES: usize = 2048;

/// The fields that start as zero come first, so that two stores set them all.
#[repr(C)]
pub struct Call {
    /// Zero, where the info object that a block gets has its class.
    isa: usize,
    /// The running handler's `NSInvocation`, if it has asked for one. The call owns a reference.
    invocation: Cell<Id>,
    /// The object's chain, if the class has one too.
    second: Option<&'static Chain>,
    /// While an instead handler runs, which instead hook comes next; past the last, the method.
    next_instead: Cell<Option<NonZeroU32>>,
    has_result: Cell<bool>,
    first: &'static Chain,
    frame: *mut Frame,
    site: &'static Site,
    signature: &'static Signature,
    imp: Cell<Imp>,
}

/// Where a send of a hooked method arrives.
///
/// # Safety
/// `frame` must hold a call of the site's method.
pub unsafe extern "C-unwind" fn run_hooks(frame: *mut Frame, site: &'static Site) -> Exit {
    let signature = site.signature();
    // SAFETY: the caller's promise, and the chain is held until the call has ended.
    unsafe {
        let Some(chain) = only_plain_chain(frame, site, signature) else {
            return run(frame, site, None);
        };
        let call = Call::new(frame, site, signature, site.imp_after(&chain), (&chain, None));
        call.run_steps(&chain.before);
        call.call_method(frame, signature, 0);
        call.run_steps(&chain.after);
        mem::forget(call);
        if signature.is_plain { Exit::RETURN } else { (*frame).finish(&signature.plan) }
    }
}

/// The common case: one chain, of before and after hooks alone.
#[inline(always)]
unsafe fn only_plain_chain(
    frame: *mut Frame,
    site: &Site,
    signature: &Signature,
) -> Option<Held<Chain>> {
    let chain = if !site.is_marked() {
        site.chain.try_hold()?
    } else if site.chain.is_empty() {
        // SAFETY: the caller's promise.
        let receiver = unsafe { own_receiver(frame, site, signature) }?;
        Extra::of_plain(receiver, site.class)?.hooks.chain(site.entry.selector.key)?.try_hold()?
    } else {
        return None;
    };
    chain.filter_map(|chain| chain.is_plain.then_some(chain))
}

/// The receiver, unless its class is another that has come to the site by inheritance or `super`.
#[inline(always)]
unsafe fn own_receiver(frame: *mut Frame, site: &Site, signature: &Signature) -> Id {
    // SAFETY: a method's first argument is its receiver. A branch lets the load start at once.
    let receiver: Object = unsafe {
        if signature.is_plain {
            (*frame).register::<Id>(0)
        } else {
            (*frame).receiver(signature.returning)
        }
    }?;
    (!receiver.is_tagged() && receiver.class() == site.class).then_some(receiver)
}

/// Any hooked call. It ends in the site's method, unless it is given an IMP.
#[inline(never)]
pub(super) unsafe fn run(frame: *mut Frame, site: &'static Site, imp: Option<Imp>) -> Exit {
    let signature = site.signature();
    let shared = site.chain.hold();
    let find_own = || {
        // SAFETY: the caller's promise.
        let receiver = unsafe { own_receiver(frame, site, signature) }?;
        Extra::find(receiver)?.hooks.chain(site.entry.selector.key)?.hold()
    };
    let own = if site.is_marked() { find_own() } else { None };
    let imp = imp.unwrap_or_else(|| shared.as_ref().map_or(site.imp(), |c| site.imp_after(c)));
    let chains = match (shared.as_deref(), own.as_deref()) {
        (Some(shared), own) => (shared, own),
        (None, Some(own)) => (own, None),
        (None, None) => return Exit::jump(imp),
    };
    // SAFETY: the chains are held until the call has ended.
    let call = unsafe { Call::new(frame, site, signature, imp, chains) };
    let (first, second) = chains;
    call.run_steps(&first.before);
    second.inspect(|second| call.run_steps(&second.before));
    if first.instead.is_empty() && second.is_none() {
        call.run_method()
    } else {
        call.run_instead()
    }
    call.run_steps(&first.after);
    second.inspect(|second| call.run_steps(&second.after));
    call.frame().finish(&signature.plan)
}

impl Call {
    /// # Safety
    /// The frame and the chains must outlive the call.
    #[inline(always)]
    unsafe fn new(
        frame: *mut Frame,
        site: &'static Site,
        signature: &'static Signature,
        imp: Imp,
        (first, second): (&Chain, Option<&Chain>),
    ) -> Call {
        // SAFETY: the caller's promise.
        let unbind = |chain| unsafe { &*ptr::from_ref::<Chain>(chain) };
        Call {
            isa: 0,
            invocation: Cell::new(None),
            second: second.map(unbind),
            next_instead: Cell::new(None),
            has_result: Cell::new(false),
            first: unbind(first),
            frame,
            site,
            signature,
            imp: Cell::new(imp),
        }
    }

    /// No borrow of the frame lasts across a handler.
    #[allow(clippy::mut_from_ref)]
    #[inline]
    pub(super) fn frame(&self) -> &mut Frame {
        // SAFETY: the frame is the stub's, further up this thread's stack.
        unsafe { &mut *self.frame }
    }

    fn chains(&self) -> impl Iterator<Item = &'static Chain> {
        [self.first].into_iter().chain(self.second)
    }

    #[inline(always)]
    fn run_step(&self, step: &Step) {
        // SAFETY: the program gave the two to be called together.
        unsafe { (step.handler)(ptr::from_ref(self).cast_mut(), step.context) };
        self.end_invocation();
    }

    #[inline(always)]
    fn run_steps(&self, steps: &Steps) {
        #[cold]
        #[inline(never)]
        fn run_rest(call: &Call, steps: &Steps) {
            steps.rest.iter().for_each(|step| call.run_step(step));
        }
        if let Some(step) = &steps.first {
            self.run_step(step);
            if !steps.rest.is_empty() {
                run_rest(self, steps);
            }
        }
    }

    #[inline(never)]
    fn run_instead(&self) {
        self.run_from(0);
        if !self.has_result.replace(true) {
            // SAFETY: the plan is this call's.
            unsafe { self.frame().zero_result(&self.signature.plan) };
        }
    }

    /// Runs instead hook number `index`, or the method if there is no such hook.
    fn run_from(&self, index: u32) {
        let _outer = Suspended::new(self);
        match self.chains().flat_map(|chain| &chain.instead).nth(index as usize) {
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
            self.first.is_variadic || self.second.is_some_and(|chain| chain.is_variadic);
        let unnamed = if is_variadic { self.unnamed_stack_bytes() } else { 0 };
        // SAFETY: they are this call's, and the extra bytes can be read.
        unsafe { self.call_method(self.frame, self.signature, unnamed) };
    }

    /// Takes the frame and the signature from a caller that has them in registers.
    #[inline(always)]
    unsafe fn call_method(&self, frame: *mut Frame, signature: &Signature, unnamed: usize) {
        // SAFETY: the frame holds a call of this method.
        unsafe {
            if signature.is_plain && unnamed == 0 {
                arch::call_plain(frame, self.imp.get(), signature.returns_integers);
            } else if self.instance().is_none() {
                // A send to nil would leave a result in memory as it was.
                (*frame).zero_result(&signature.plan);
            } else {
                (*frame).call(&signature.plan, self.imp.get(), unnamed);
            }
        }
        self.has_result.set(true);
    }

    #[inline(never)]
    fn unnamed_stack_bytes(&self) -> usize {
        let start = self.frame().stack.addr() + self.signature.plan.stack_size;
        sys::readable_stack_above(start).min(VARIADIC_BYTES) & !15
    }

    pub fn invoke_original(&self) {
        if let Some(index) = self.next_instead.get() {
            self.run_from(index.get());
            self.update_invocation();
        }
    }

    pub fn signature(&self) -> &'static Signature {
        self.signature
    }

    pub fn instance(&self) -> Id {
        // SAFETY: a method's first argument is its receiver.
        unsafe { self.frame().register(self.signature.returning.receiver_register()) }
    }

    pub fn selector(&self) -> Option<Sel> {
        // SAFETY: a method's second argument is its selector.
        let name: Option<Sel> =
            unsafe { self.frame().register(self.signature.returning.receiver_register() + 1) };
        name.map(|name| name.canonical().into())
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    #[inline]
    pub unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let place = self.signature.place(slot, buffer)?;
        // SAFETY: the caller's promise, and the place is this call's.
        unsafe {
            match slot {
                Slot::Result if !self.has_result.get() => buffer.write_bytes(0, place.size),
                _ => self.frame().read(place, buffer),
            }
        }
        Ok(())
    }

    /// # Safety
    /// `value` must be null or hold a value of the slot's type.
    #[inline]
    pub unsafe fn set(&self, slot: Slot, value: *const u8) -> Result<()> {
        let place = self.signature.place(slot, value)?;
        // SAFETY: the caller's promise.
        self.change(slot, |frame| unsafe { frame.write(place, value) });
        self.update_invocation();
        Ok(())
    }

    #[inline]
    fn change(&self, slot: Slot, write: impl FnOnce(&mut Frame)) {
        let old = matches!(slot, Slot::Argument(0..2)).then(|| (self.instance(), self.selector()));
        write(self.frame());
        old.inspect(|&old| self.redirect(old));
        if matches!(slot, Slot::Result) {
            self.has_result.set(true);
        }
    }

    /// A new receiver or selector may have another method, which is then the one to run.
    #[cold]
    fn redirect(&self, (old_receiver, old_name): (Id, Option<Sel>)) {
        let returning = self.signature.returning;
        let (Some(receiver), Some(name)) = (self.instance(), self.selector()) else {
            return self.imp.set(returning.send());
        };
        if old_receiver != Some(receiver) || old_name.map(Sel::canonical) != Some(name.canonical())
        {
            self.imp.set(unhooked_imp(receiver.class(), name.canonical(), returning));
        }
    }

    /// An `NSInvocation` of this call, which the call owns until the running handler returns.
    pub fn invocation(&self) -> Result<Object> {
        if let Some(object) = self.invocation.get() {
            return Ok(object);
        }
        let receiver =
            self.instance().ok_or_else(|| refusal!("the hooked call has no receiver"))?;
        let (object, invocation) = Invocation::create(self.signature)?;
        // SAFETY: `end_invocation` unlinks it, also when the handler throws.
        unsafe { invocation.origin.link(self, receiver, self.site.class) };
        self.invocation.set(Some(object.get()));
        self.update_invocation();
        Ok(object.into_raw())
    }

    #[inline]
    fn update_invocation(&self) {
        if let Some(invocation) =
            self.invocation.get().and_then(|o| Invocation::from_object(o).ok())
        {
            // SAFETY: it has this call's signature.
            unsafe {
                invocation.load_arguments(self.frame());
                self.has_result.get().then(|| invocation.load_result(self.frame()));
            }
        }
    }

    #[inline(always)]
    fn end_invocation(&self) {
        #[cold]
        #[inline(never)]
        fn end(call: &Call, object: Object) {
            call.invocation.set(None);
            if let Ok(invocation) = Invocation::from_object(object) {
                invocation.origin.unlink();
                invocation.let_go(Strong::adopt(object));
            }
        }
        if let Some(object) = self.invocation.get() {
            end(self, object);
        }
    }
}

impl LiveCall for Call {
    unsafe fn take(&self, slot: Slot, from: &mut Frame) {
        if let Ok(place) = self.signature.place(slot, ptr::dangling()) {
            // SAFETY: the caller's promise.
            self.change(slot, |frame| unsafe { frame.transfer(place, from, place) });
        }
    }

    fn invoke_original(&self) {
        Call::invoke_original(self);
    }
}

impl Drop for Call {
    #[inline(always)]
    fn drop(&mut self) {
        self.end_invocation();
    }
}

/// An instead handler that is waiting for the hooks inside it, or for the method. They may throw.
struct Suspended<'a> {
    call: &'a Call,
    next_instead: Option<NonZeroU32>,
    invocation: Id,
}

impl<'a> Suspended<'a> {
    fn new(call: &'a Call) -> Self {
        let next_instead = call.next_instead.take();
        Suspended { call, next_instead, invocation: call.invocation.take() }
    }
}

impl Drop for Suspended<'_> {
    fn drop(&mut self) {
        self.call.end_invocation();
        self.call.next_instead.set(self.next_instead);
        self.call.invocation.set(self.invocation);
    }
}
