//! What a handler sees of a hooked call. The arguments stay in the frame that the stub saved, and
//! are read and written there.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::ptr;

use super::chain::Chain;
use super::reentry::Inside;
use super::site::Site;
use super::site_table::visible_owner;
use crate::abi::{Class, Id, Imp, Object, Sel};
use crate::arch::{Frame, Place};
use crate::dispatch::find_method;
use crate::invocation::{HeldValues, Signature, Slot, pointer_at, unhooked_imp};
use crate::model::Method;
use crate::selector::known;
use crate::sys::hazard::{Protected, Reader};
use crate::sys::{Result, Subject};

/// The fields that start as zero come first, so that few stores set them all.
#[repr(C)]
pub struct Call {
    /// Zero, where the info object that a block gets has its class.
    isa: usize,
    /// The running handler's `NSInvocation`, if it has asked for one. The call owns a reference.
    pub(super) invocation: Cell<Id>,
    /// The objects that handlers have set, if there are any.
    pub(super) held: Cell<Option<Box<HeldValues>>>,
    /// The object's chain, if the class has one too.
    pub(super) inner: Option<&'static Chain>,
    /// Set while a handler runs that must not run again from within itself.
    pub(super) inside: Cell<Option<Inside>>,
    /// The object that is being thrown, while the hooks that always run are running.
    pub(super) exception: Cell<Id>,
    /// How many after hooks have begun. Only a call that catches counts them.
    pub(super) afters_begun: Cell<usize>,
    /// While an instead handler runs, which instead hook comes next; past the last, the method.
    pub(super) next_instead: Cell<Option<NonZeroU32>>,
    pub(super) has_result: Cell<bool>,
    /// A handler has changed the receiver.
    is_redirected: Cell<bool>,
    pub(super) outer: &'static Chain,
    pub(super) frame: *mut Frame,
    /// Valid only while the receiver lives, since its class may be the receiver's alone.
    site: *const Site,
    pub(super) signature: &'static Signature,
    pub(super) imp: Cell<Imp>,
    /// The receiver's address, until it dies. Retaining it would put off its `dealloc`.
    living_receiver: &'static Subject,
}

/// # Safety
/// `frame` must hold a call of a method of that signature.
#[inline(always)]
pub(super) unsafe fn receiver_in(frame: *mut Frame, signature: &Signature) -> Id {
    // SAFETY: a method's first argument is its receiver. A branch lets the load start at once.
    unsafe {
        if signature.is_register_only {
            (*frame).register(0)
        } else {
            (*frame).receiver(signature.returning)
        }
    }
}

impl Call {
    /// # Safety
    /// The frame, the hold and the chains must outlive the call.
    #[inline(always)]
    pub(super) unsafe fn new(
        frame: *mut Frame,
        site: &'static Site,
        signature: &'static Signature,
        imp: Imp,
        (hold, outer, inner): (&Protected<Chain, impl Reader>, &Chain, Option<&Chain>),
    ) -> Call {
        // SAFETY: the chains outlive the call, which is the only holder of these references.
        let unbind = |chain| unsafe { &*ptr::from_ref::<Chain>(chain) };
        // SAFETY: the frame holds a message, and the hold outlives the call.
        let living_receiver = unsafe {
            let receiver = receiver_in(frame, signature);
            &*ptr::from_ref(hold.name_subject(receiver.map_or(0, Object::address)))
        };
        Call {
            isa: 0,
            held: Cell::new(None),
            living_receiver,
            invocation: Cell::new(None),
            inner: inner.map(unbind),
            inside: Cell::new(None),
            exception: Cell::new(None),
            afters_begun: Cell::new(0),
            next_instead: Cell::new(None),
            has_result: Cell::new(false),
            is_redirected: Cell::new(false),
            outer: unbind(outer),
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

    pub(crate) fn signature(&self) -> &'static Signature {
        self.signature
    }

    /// Nil once the receiver has died, as when the method has released it.
    pub(crate) fn instance(&self) -> Id {
        self.forget_dead_receiver();
        // SAFETY: a method's first argument is its receiver.
        unsafe { self.frame().register(self.signature.returning.receiver_register()) }
    }

    #[inline]
    pub(super) fn forget_dead_receiver(&self) {
        if self.living_receiver.has_gone() {
            self.frame().set_register(self.signature.returning.receiver_register(), 0);
        }
    }

    pub(crate) fn selector(&self) -> Option<Sel> {
        // SAFETY: a method's inner argument is its selector.
        let name: Option<Sel> =
            unsafe { self.frame().register(self.signature.returning.receiver_register() + 1) };
        name.map(|name| name.canonical().into())
    }

    /// The receiver, and the class at which dispatch met the hooks, unless the receiver has changed.
    pub(super) fn place_of_hooks(&self) -> Option<(Object, Class)> {
        let receiver = self.instance().filter(|_| !self.is_redirected.get())?;
        // SAFETY: the site lasts while its first receiver lives.
        Some((receiver, unsafe { (*self.site).layer.class }))
    }

    /// Whether the method has run, or a handler has set the result.
    pub(crate) fn result_is_known(&self) -> bool {
        self.has_result.get()
    }

    pub(crate) fn exception(&self) -> Id {
        self.exception.get()
    }

    /// The class whose method the call runs; nothing if it is forwarded.
    pub(crate) fn method_class(&self) -> Option<Class> {
        let (Some(receiver), Some(name)) = (self.instance(), self.selector()) else {
            return self.outer.owner;
        };
        // SAFETY: the site lasts while its first receiver lives.
        let site: Option<&'static Site> =
            (!self.is_redirected.get()).then(|| unsafe { &*self.site });
        match site.filter(|site| site.layer.selector() == name.canonical()) {
            Some(site) => {
                let method = Method::from_entry(self.outer.method.unwrap_or(site.layer.covered()));
                let stands_in = self.inner.unwrap_or(self.outer).stand_in().is_some();
                method.map(visible_owner).or(stands_in.then(|| receiver.class().visible()))
            }
            None => find_method(receiver.class(), name.canonical()).map(visible_owner),
        }
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    #[inline]
    pub(crate) unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let place = self.signature.place(slot, buffer)?;
        self.forget_dead_receiver();
        // SAFETY: the buffer has room for the value, and the place is this call's.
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
    pub(crate) unsafe fn set(&self, slot: Slot, value: *const u8) -> Result<()> {
        let place = self.signature.place(slot, value)?;
        // SAFETY: the value has the slot's type, and the place is this call's.
        self.change(slot, place, |frame| unsafe { frame.write(place, value) });
        self.update_invocation();
        Ok(())
    }

    #[inline]
    pub(super) fn change(&self, slot: Slot, place: &Place, write: impl FnOnce(&mut Frame)) {
        let old = matches!(slot, Slot::Argument(0..2)).then(|| (self.instance(), self.selector()));
        if self.signature.is_object(slot) {
            self.change_object(slot, place, write);
        } else {
            write(self.frame());
        }
        if let Some(old) = old {
            self.redirect(old);
        }
        if matches!(slot, Slot::Result) {
            self.has_result.set(true);
        }
    }

    /// Holds the object if it is new to the slot. `dealloc` frees its receiver whoever holds it.
    #[inline(never)]
    fn change_object(&self, slot: Slot, place: &Place, write: impl FnOnce(&mut Frame)) {
        // SAFETY: the place is this call's, and holds an object or a block.
        let value = || unsafe { pointer_at(self.frame(), place) };
        let old = (self.has_result.get() || !matches!(slot, Slot::Result)).then(value);
        write(self.frame());
        if old != Some(value()) && self.selector().is_none_or(|it| it.canonical() != known::DEALLOC)
        {
            let mut held = self.held.take().unwrap_or_default();
            // SAFETY: the frame is this call's, and the handler has put such a value in the slot.
            unsafe { held.add(self.signature, slot, self.frame) };
            self.held.set(Some(held));
        }
    }

    /// A new receiver or selector may have another method, which is then the one to run.
    #[cold]
    fn redirect(&self, (old_receiver, old_name): (Id, Option<Sel>)) {
        let returning = self.signature.returning;
        // SAFETY: the frame holds a message.
        let receiver = unsafe { self.frame().receiver(returning) };
        self.living_receiver.set(receiver.map_or(0, Object::address));
        self.is_redirected.update(|was| was || receiver != old_receiver);
        let (Some(receiver), Some(name)) = (receiver, self.selector()) else {
            return self.imp.set(returning.send());
        };
        if old_receiver != Some(receiver) || old_name.map(Sel::canonical) != Some(name.canonical())
        {
            self.imp.set(unhooked_imp(receiver.class(), name.canonical(), returning));
        }
    }
}

impl Drop for Call {
    #[inline(always)]
    fn drop(&mut self) {
        self.end_invocation();
    }
}
