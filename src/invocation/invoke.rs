//! Makes the call that an invocation describes.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use smallvec::SmallVec;

use super::ffi::Description;
use super::{Invocation, Slot};
use crate::abi::{Class, Imp, Object};
use crate::arch::{Frame, Place, Plan, Scratch};
use crate::block::Block;
use crate::selector::Selector;
use crate::sys::{Result, Thread, refusal, refuse};
use crate::{arch, dispatch};

/// A hooked call whose handler is running.
pub trait LiveCall {
    /// Copies a value from `frame`.
    ///
    /// # Safety
    /// The slot must exist, and the frame must hold a call of the same signature.
    unsafe fn take(&self, slot: Slot, frame: &mut Frame);
    fn invoke_original(&self);
}

/// The hooked call that an invocation stands for, if any.
#[derive(Default)]
pub struct Origin {
    is_hooked: Cell<bool>,
    /// The call's receiver, and the class at which dispatch met the hooks.
    place: Cell<Option<(Object, Class)>>,
    call: Cell<Option<*const dyn LiveCall>>,
    /// The thread that is in the handler, or zero. A handler may give its invocation to another
    /// thread, which must never touch the call.
    thread: AtomicUsize,
    /// Another thread has given the invocation a result, which the handler may have waited for.
    is_answered: AtomicBool,
}

impl Origin {
    /// # Safety
    /// [`Origin::unlink`] must come before the call ends.
    pub unsafe fn link(&self, call: &(dyn LiveCall + 'static), place: Option<(Object, Class)>) {
        self.is_hooked.set(true);
        self.place.set(place);
        self.call.set(Some(call));
        self.thread.store(Thread::current().id(), Relaxed);
    }

    pub fn unlink(&self) {
        self.thread.store(0, Relaxed);
    }

    #[inline]
    pub(super) fn is_linked(&self) -> bool {
        self.thread.load(Relaxed) != 0
    }

    pub(super) fn answer(&self) {
        self.is_answered.store(true, Release);
    }

    #[inline]
    pub(super) fn live(&self) -> Option<&dyn LiveCall> {
        let thread = self.thread.load(Relaxed);
        if thread == 0 || thread != Thread::current().id() {
            return None;
        }
        // SAFETY: the call is further up this thread's stack for as long as it is linked.
        self.call.get().map(|call| unsafe { &*call })
    }
}

/// The mechanism that makes the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    /// libffi for a call with a struct of over 16 bytes, if it can describe the call. The register
    /// frame for any other.
    Best,
    Registers,
    Libffi,
}

/// The IMP that a send would end in, with no hooks on the way.
pub fn unhooked_imp(class: Class, selector: Selector, returning: arch::Returning) -> Imp {
    dispatch::initialize(class);
    dispatch::resolve_method(class, selector).map_or(returning.forward(), |method| method.imp())
}

impl Invocation {
    /// Passes a result that another thread has left on to the hooked call. Says whether there was one.
    pub fn pass_answer_on(&self) -> bool {
        let Some(call) = self.origin.live() else { return false };
        if !self.origin.is_answered.load(Acquire) {
            return false;
        }
        // SAFETY: the call has this signature, and the other thread has finished with the result.
        unsafe { call.take(Slot::Result, self.frame()) };
        true
    }

    #[inline]
    fn receiver(&self) -> Result<Object> {
        self.target()
            .ok_or_else(|| refusal!("the invocation of {} has no target", self.signature.text()))
    }

    #[inline]
    fn message(&self) -> Result<Selector> {
        let selector = self.selector().map(|selector| selector.canonical());
        selector
            .ok_or_else(|| refusal!("the invocation of {} has no selector", self.signature.text()))
    }

    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    #[inline(always)]
    pub unsafe fn invoke(&self, engine: Engine) -> Result<()> {
        if let Some(call) = self.origin.live() {
            call.invoke_original();
            return Ok(());
        }
        let (receiver, returning) = (self.receiver()?, self.signature.returning);
        if self.signature.is_for_block {
            // SAFETY: the signature says that the first argument is a block.
            return unsafe { self.call(Block::new(receiver).invoke(), engine) };
        }
        let selector = self.message()?;
        let imp = match self.origin.place.get() {
            _ if !self.origin.is_hooked.get() => returning.send(),
            Some((first, class)) if first == receiver => unhooked_imp(class, selector, returning),
            _ => unhooked_imp(receiver.class(), selector, returning),
        };
        // SAFETY: the callee has this signature, and the arguments suit it.
        unsafe { self.call(imp, engine) }
    }

    /// Changes nothing if the call cannot be made.
    ///
    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    #[inline]
    pub unsafe fn invoke_with_target(&self, target: Option<Object>) -> Result<()> {
        if target.is_none() {
            refuse!("the invocation of {} was given no target", self.signature.text());
        }
        if !self.signature.is_for_block {
            self.message()?;
        }
        self.set_target(target)?;
        // SAFETY: the callee has this signature, and the arguments suit it.
        unsafe { self.invoke(Engine::Best) }
    }

    /// Starts the search for the method at `class`, as a `super` send does.
    ///
    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    pub unsafe fn invoke_super(&self, class: Class) -> Result<()> {
        let (receiver, selector) = (self.receiver()?, self.message()?);
        if !receiver.class().inherits_from(class) {
            refuse!("an instance of {} does not inherit from {class}", receiver.class());
        }
        let imp = dispatch::implementation_for_send(
            class,
            selector,
            Some((receiver, dispatch::Purpose::Super)),
        );
        // SAFETY: the callee has this signature, and the arguments suit it.
        unsafe { self.call(imp.unwrap_or(self.signature.returning.forward()), Engine::Best) }
    }

    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    #[inline(always)]
    pub unsafe fn call(&self, imp: Imp, engine: Engine) -> Result<()> {
        // SAFETY: the callee has this signature, and the arguments suit it.
        unsafe {
            if self.forwarded.is_owning() {
                self.call_for_handler(|| self.call_alone(imp, engine))
            } else {
                self.call_alone(imp, engine)
            }
        }
    }

    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    #[inline(always)]
    unsafe fn call_alone(&self, imp: Imp, engine: Engine) -> Result<()> {
        let signature = self.signature;
        let wants_libffi =
            engine == Engine::Libffi || engine == Engine::Best && signature.has_large_struct;
        // SAFETY: the program gave this invocation the method's signature, and one thread uses it
        // at a time.
        unsafe {
            if wants_libffi && let Some(description) = signature.description() {
                self.call_through_libffi(description, imp);
            } else if engine == Engine::Libffi {
                refuse!("libffi cannot describe {}", signature.text());
            } else if signature.fits_registers {
                arch::call_without_stack(self.frame(), imp, signature.returns_integers);
            } else {
                Frame::call(self.frame(), &signature.plan, imp);
            }
        }
        self.changed(Slot::Result);
        Ok(())
    }

    /// libffi takes each value whole, and needs room for more than a small result.
    ///
    /// # Safety
    /// `description` must be that of this invocation's signature, and `imp` must have that
    /// signature.
    unsafe fn call_through_libffi(&self, description: &Description, imp: Imp) {
        let Plan { arguments, result, .. } = &self.signature.plan;
        let room = |place: &Place| place.size.max(1).next_multiple_of(16);
        let mut values = Scratch::new(arguments.iter().chain([result]).map(room).sum());
        let (mut next, mut addresses) = (values.as_ptr(), SmallVec::<[*mut c_void; 16]>::new());
        // SAFETY: each value has its room in `values`, with the result last.
        unsafe {
            for place in arguments {
                self.frame().read(place, next);
                addresses.push(next.cast());
                next = next.add(room(place));
            }
            description.call(imp, &mut addresses, next);
            self.frame().write(result, next);
        }
    }
}
