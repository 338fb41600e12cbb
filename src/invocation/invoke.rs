//! Makes the call that an invocation describes.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::{Invocation, Slot};
use crate::abi::{Class, Imp, Object};
use crate::block::Block;
use crate::selector::Selector;
use crate::sys::{Result, Thread, refusal, refuse};
use crate::{arch, dispatch};

/// A hooked call whose handler is running.
pub trait LiveCall {
    /// # Safety
    /// The slot must exist, and `value` must hold a value of its type.
    unsafe fn store(&self, slot: Slot, value: *const u8);
    fn invoke_original(&self);
}

/// The hooked call that an invocation stands for, if any.
#[derive(Default)]
pub struct Origin {
    /// The call's receiver, and the class at which dispatch met the hooks.
    place: Cell<Option<(Object, Class)>>,
    call: Cell<Option<*const dyn LiveCall>>,
    /// The thread that is in the handler, or zero. A handler may give its invocation to another
    /// thread, which must never touch the call.
    thread: AtomicUsize,
}

impl Origin {
    /// # Safety
    /// [`Origin::unlink`] must come before the call ends.
    pub unsafe fn link(&self, call: &(dyn LiveCall + 'static), receiver: Object, class: Class) {
        self.place.set(Some((receiver, class)));
        self.call.set(Some(call));
        self.thread.store(Thread::current().id(), Relaxed);
    }

    pub fn unlink(&self) {
        self.thread.store(0, Relaxed);
    }

    #[inline]
    pub(super) fn live(&self) -> Option<&dyn LiveCall> {
        let thread = self.thread.load(Relaxed);
        (thread != 0 && thread == Thread::current().id())
            // SAFETY: the call is further up this thread's stack for as long as it is linked.
            .then(|| self.call.get().map(|call| unsafe { &*call }))?
    }
}

/// What makes the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    /// The register frame where the signature fits it, and otherwise libffi.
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

    #[inline]
    pub fn invoke(&self, engine: Engine) -> Result<()> {
        if let Some(call) = self.origin.live() {
            call.invoke_original();
            return Ok(());
        }
        let (receiver, returning) = (self.receiver()?, self.signature.returning);
        if self.signature.is_for_block() {
            // SAFETY: the signature says that the first argument is a block.
            return self.call(unsafe { Block::new(receiver) }.invoke(), engine);
        }
        let selector = self.message()?;
        let imp = match self.origin.place.get() {
            None => returning.send(),
            Some((first, class)) if first == receiver => unhooked_imp(class, selector, returning),
            Some(_) => unhooked_imp(receiver.class(), selector, returning),
        };
        self.call(imp, engine)
    }

    /// Changes nothing if the call cannot be made.
    #[inline]
    pub fn invoke_with_target(&self, target: Option<Object>) -> Result<()> {
        if target.is_none() {
            refuse!("the invocation of {} was given no target", self.signature.text());
        }
        if !self.signature.is_for_block() {
            self.message()?;
        }
        self.set_target(target)?;
        self.invoke(Engine::Best)
    }

    /// Starts the search for the method at `class`, as a `super` send does.
    pub fn invoke_super(&self, class: Class) -> Result<()> {
        let (receiver, selector) = (self.receiver()?, self.message()?);
        if !receiver.class().inherits_from(class) {
            refuse!("an instance of {} does not inherit from {class}", receiver.class());
        }
        let imp = dispatch::implementation(class, selector);
        self.call(imp.unwrap_or(self.signature.returning.forward()), Engine::Best)
    }

    #[inline]
    pub fn call(&self, imp: Imp, engine: Engine) -> Result<()> {
        let signature = self.signature;
        let wants_libffi =
            engine == Engine::Libffi || engine == Engine::Best && !signature.fits_registers;
        let result = self.at(&signature.result);
        // SAFETY: the program vouches that the signature is that of the method.
        unsafe {
            match wants_libffi.then(|| signature.description()).flatten() {
                Some(description) => {
                    let values = signature.arguments.iter().map(|field| self.at(field).cast());
                    description.call(
                        imp,
                        &mut values.collect::<SmallVec<[*mut c_void; 16]>>(),
                        result,
                    );
                }
                None if engine == Engine::Libffi => {
                    refuse!("libffi cannot describe {}", signature.text())
                }
                None => arch::call_with_values(
                    &signature.plan,
                    imp,
                    |i| self.at(&signature.arguments[i]),
                    result,
                ),
            }
            self.keep(Slot::Result);
            self.origin.live().inspect(|call| call.store(Slot::Result, result));
        }
        Ok(())
    }
}
