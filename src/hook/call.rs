//! A hooked call. Its arguments stay in the frame that the stub saved: handlers read and write them
//! there, and the method is called by loading them again. Nothing here allocates or takes a lock,
//! unless a handler asks for an invocation.

use std::cell::Cell;
use std::ptr;

use super::chain::{Chain, Step};
use super::site::Site;
use crate::abi::{Id, Imp, Object, Sel};
use crate::arch::{self, Exit, Frame};
use crate::invocation::{Invocation, LiveCall, Signature, Slot, unhooked_imp};
use crate::memory::{Extra, Strong};
use crate::sys::{self, Result, refusal, refuse};

/// How much of the caller's stack a variadic method is given, beyond its named arguments.
const VARIADIC_BYTES: usize = 2048;

/// The value of `next_instead` while no instead handler is running.
const NOT_INSTEAD: usize = usize::MAX;

#[repr(C)]
pub struct Call {
    /// Zero, where the info object that a block gets has its class.
    isa: usize,
    frame: *mut Frame,
    site: &'static Site,
    signature: &'static Signature,
    imp: Cell<Imp>,
    /// The class's chain, then the object's; or whichever there is. Both outlive the call.
    first: &'static Chain,
    second: Option<&'static Chain>,
    /// Which instead hook `invoke_original` runs; past the last, the method.
    next_instead: Cell<usize>,
    /// The running handler's `NSInvocation`, if it has asked for one. The call owns a reference.
    invocation: Cell<Id>,
    has_result: Cell<bool>,
}

/// Where a send of a hooked method arrives.
///
/// # Safety
/// `frame` must hold a call of the site's method.
pub unsafe extern "C-unwind" fn run_hooks(frame: *mut Frame, site: &'static Site) -> Exit {
    // SAFETY: the caller's promise.
    unsafe { run(frame, site, site.imp()) }
}

#[inline(always)]
pub(super) unsafe fn run(frame: *mut Frame, site: &'static Site, imp: Imp) -> Exit {
    let signature = site.signature();
    let of_class = site.chain.hold();
    let of_object = site.is_marked().then(|| {
        // SAFETY: a method's first argument is its receiver.
        let receiver = unsafe { (*frame).register::<Id>(signature.returning.receiver_register()) };
        // Any other class has come here by inheritance or by `super`.
        Extra::find(receiver.filter(|receiver| receiver.class() == site.class)?)?.hooks.hold()
    });
    let of_object = of_object.flatten();
    let own = of_object.as_ref().and_then(|hooks| hooks.chain(site.entry.selector.key));
    // SAFETY: both are held until this function returns, and the call ends before that.
    let [shared, own] =
        [of_class.as_deref(), own].map(|c| c.map(|c| unsafe { &*ptr::from_ref(c) }));
    let Some(first) = shared.or(own) else { return Exit::jump(imp) };

    let call = Call {
        isa: 0,
        frame,
        site,
        signature,
        imp: Cell::new(imp),
        first,
        second: shared.and(own),
        next_instead: Cell::new(NOT_INSTEAD),
        invocation: Cell::new(None),
        has_result: Cell::new(false),
    };
    if shared.is_none() || own.is_none() {
        call.run_steps(&first.before);
        if first.instead.is_empty() {
            call.run_method()
        } else {
            call.run_instead()
        }
        call.run_steps(&first.after);
    } else {
        call.run_both_chains();
    }
    // SAFETY: no handler is running, so nothing else is using the frame.
    unsafe { (*frame).finish(&signature.plan) }
}

impl Call {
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

    #[inline(never)]
    fn run_both_chains(&self) {
        self.chains().for_each(|chain| self.run_steps(&chain.before));
        self.run_instead();
        self.chains().for_each(|chain| self.run_steps(&chain.after));
    }

    #[inline(always)]
    fn run_steps(&self, steps: &[Step]) {
        for step in steps {
            // SAFETY: the program gave the two to be called together.
            unsafe { (step.handler)(ptr::from_ref(self).cast_mut(), step.context) };
            self.end_invocation();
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
    fn run_from(&self, index: usize) {
        let _outer = Suspended::new(self);
        match self.chains().flat_map(|chain| &chain.instead).nth(index) {
            Some(step) => {
                self.next_instead.set(index + 1);
                self.run_steps(std::slice::from_ref(step));
            }
            None => self.run_method(),
        }
    }

    #[inline(always)]
    fn run_method(&self) {
        if self.signature.fits_registers && !self.first.is_variadic && self.second.is_none() {
            // SAFETY: the frame holds a call of this method.
            unsafe { arch::call_with_registers(self.frame, self.imp.get()) };
        } else {
            self.run_method_with_stack();
        }
        self.has_result.set(true);
    }

    #[inline(never)]
    fn run_method_with_stack(&self) {
        let (plan, frame) = (&self.signature.plan, self.frame());
        let readable = || sys::readable_stack_above(frame.stack.addr() + plan.stack_size);
        let is_variadic = self.chains().any(|chain| chain.is_variadic);
        let unnamed = if is_variadic { readable().min(VARIADIC_BYTES) & !15 } else { 0 };
        // SAFETY: the frame holds a call of this method, and the extra bytes can be read.
        unsafe { frame.call(plan, self.imp.get(), unnamed) };
    }

    pub fn invoke_original(&self) {
        if self.next_instead.get() != NOT_INSTEAD {
            self.run_from(self.next_instead.get());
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

    #[inline]
    fn place(&self, slot: Slot, buffer: *const u8) -> Result<&'static arch::Place> {
        let plan = &self.signature.plan;
        let place = match slot {
            Slot::Result => &plan.result,
            Slot::Argument(index) => {
                self.signature.argument(index).map(|_| &plan.arguments[index])?
            }
        };
        if buffer.is_null() && place.size > 0 {
            refuse!("the buffer for a value of a hooked call is NULL");
        }
        Ok(place)
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    #[inline]
    pub unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let place = self.place(slot, buffer)?;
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
        self.place(slot, value)?;
        // SAFETY: the caller's promise.
        unsafe { self.store(slot, value) };
        self.update_invocation();
        Ok(())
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
    #[inline]
    unsafe fn store(&self, slot: Slot, value: *const u8) {
        let plan = &self.signature.plan;
        // SAFETY: the caller's promise, and the places are this call's.
        unsafe {
            match slot {
                Slot::Result => {
                    self.frame().write(&plan.result, value);
                    self.has_result.set(true);
                }
                Slot::Argument(index @ 0..2) => {
                    let old = (self.instance(), self.selector());
                    self.frame().write(&plan.arguments[index], value);
                    self.redirect(old);
                }
                Slot::Argument(index) => self.frame().write(&plan.arguments[index], value),
            }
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
    next_instead: usize,
    invocation: Id,
}

impl<'a> Suspended<'a> {
    fn new(call: &'a Call) -> Self {
        let next_instead = call.next_instead.replace(NOT_INSTEAD);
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
