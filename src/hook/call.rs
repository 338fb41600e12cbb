//! The record of a hooked call, and what a handler sees of it.
//!
//! The record is off the stack, since the method runs where the caller's frame ends. The arguments
//! that came in registers are in the record's frame, and are read and written there.
//!
//! A record is used again and again. The stub clears its flags and fills in the fields that it
//! needs; every other field is put back to its default as a call ends.

use std::cell::{Cell, RefCell, RefMut, UnsafeCell};
use std::ffi::c_int;
use std::num::NonZeroU32;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::chain::Chain;
use super::kept::{Kept, Room};
use super::locate::locate;
use super::reentry::Inside;
use super::site::Site;
use super::site_table::visible_owner;
use crate::abi::{Class, Id, Imp, Object, Sel};
use crate::arch::{self, Frame, Link, Place, WideRegisters, seldom};
use crate::dispatch::find_method;
use crate::invocation::{Family, References, Signature, Slot, own_object, unhooked_imp};
use crate::memory::death_count::deaths_at;
use crate::model::Method;
use crate::selector::{Selector, known};
use crate::sys::hazard::{self, Protected};
use crate::sys::{Result, refuse};

/// What few calls need. It is apart from the records, so that its pages are seldom touched.
#[repr(C)]
pub struct Spare {
    /// First, where the stub looks for it.
    pub wide: WideRegisters,
    pub room: Room,
}

#[repr(C)]
pub struct Call {
    /// Zero, where the info object that a block gets has its class.
    isa: usize,
    pub(super) link: Cell<Link>,

    // The stub clears these eight with one store.
    pub(super) is_free: AtomicBool,
    /// The call is not taking the stub's shortcut, or has left it.
    pub(super) is_general: Cell<bool>,
    /// `outer` and `signature` have been filled in.
    pub(super) is_read: Cell<bool>,
    /// The stub has saved the wide registers, and will load them.
    pub(super) is_wide: Cell<bool>,
    pub(super) has_result: Cell<bool>,
    /// `deaths` has been filled in.
    pub(super) watches_receiver: Cell<bool>,
    /// An instead hook has run the method.
    pub(super) has_run_method: Cell<bool>,
    /// Something is in `holds`, `references` or `kept`, or the call is of a family.
    pub(super) has_extras: Cell<bool>,

    /// Announces the first chain, unless writers do not search this record's slot.
    pub(super) slot: hazard::Slot,
    pub(super) lacks_slot: bool,
    /// As it was before the running before or after handler.
    pub(super) errno: Cell<c_int>,
    /// How many objects had died at the receiver's address while it was still alive.
    pub(super) deaths: Cell<u32>,
    pub(super) imp: Cell<Imp>,
    /// Valid only while the receiver lives, since its class may be the receiver's alone.
    pub(super) site: Cell<*const Site>,
    /// Where the record's thread looks for a free one.
    pub(super) next_free: &'static AtomicUsize,
    pub(super) frame: UnsafeCell<Frame>,
    pub(super) spare: *mut Spare,
    /// For a tail call by a method that runs in place: what `link` was before it was made to lead
    /// past that method's call.
    pub(super) own_link: Cell<Link>,

    /// The class's chain, or else the object's.
    pub(super) outer: Cell<Option<&'static Chain>>,
    /// The object's chain, if the class has one too.
    pub(super) inner: Cell<Option<&'static Chain>>,
    signature: Cell<*const Signature>,
    /// The running handler's `NSInvocation`, if it has asked for one. The call owns a reference.
    pub(super) invocation: Cell<Id>,
    /// Set while a handler runs that must not run again from within itself.
    pub(super) inside: Cell<Option<Inside>>,
    pub(super) progress: Progress,
    /// The chains that `slot` does not announce.
    pub(super) holds: [Cell<Option<Protected<Chain>>>; 2],
    references: RefCell<References>,
    pub(super) kept: Kept,
}

/// How far a call on the general path has come.
#[derive(Default)]
pub(super) struct Progress {
    /// While an instead handler runs, which instead hook comes next; past the last, the method.
    pub next_instead: Cell<Option<NonZeroU32>>,
    pub afters_begun: Cell<u32>,
    /// That of the message that the caller sent, and that of the method that is to run.
    pub callers_family: Cell<Family>,
    pub methods_family: Cell<Family>,
    /// A handler has set some value.
    pub is_changed: Cell<bool>,
    /// The running handler has set the result.
    pub has_set_result: Cell<bool>,
    /// A handler has changed the receiver, or it has died.
    pub has_other_receiver: Cell<bool>,
    /// Whether the call is to catch any exception, for its own hooks or for its tail caller's.
    pub catches: Cell<bool>,
    pub ending: Cell<Ending>,
    /// The object that is being thrown, if the call is being unwound.
    pub exception: Cell<Id>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Ending {
    #[default]
    Returns,
    Unwound,
    /// Its thread is ending, and its caller's frame has gone.
    Abandoned,
}

impl Progress {
    #[inline]
    pub fn reset(&self) {
        self.next_instead.take();
        self.afters_begun.take();
        self.callers_family.take();
        self.methods_family.take();
        self.is_changed.take();
        self.has_set_result.take();
        self.has_other_receiver.take();
        self.catches.take();
        self.ending.take();
        self.exception.take();
    }
}

impl Call {
    /// A record that is not yet free.
    pub(super) fn new(next_free: &'static AtomicUsize, spare: *mut Spare, has_slot: bool) -> Call {
        Call {
            isa: 0,
            link: Cell::default(),
            is_free: AtomicBool::new(false),
            is_general: Cell::default(),
            is_read: Cell::default(),
            is_wide: Cell::default(),
            has_result: Cell::default(),
            watches_receiver: Cell::default(),
            has_run_method: Cell::default(),
            has_extras: Cell::default(),
            slot: hazard::Slot::default(),
            lacks_slot: !has_slot,
            errno: Cell::default(),
            deaths: Cell::default(),
            imp: Cell::new(arch::objc_msgSend),
            site: Cell::new(ptr::null()),
            next_free,
            frame: UnsafeCell::new(Frame::outgoing(ptr::null_mut())),
            spare,
            own_link: Cell::default(),
            outer: Cell::default(),
            inner: Cell::default(),
            signature: Cell::new(ptr::null()),
            invocation: Cell::default(),
            inside: Cell::default(),
            progress: Progress::default(),
            holds: Default::default(),
            references: RefCell::default(),
            kept: Kept::default(),
        }
    }

    /// # Safety
    /// Nothing else may use the frame while the result is in use. A handler would.
    #[allow(clippy::mut_from_ref)]
    #[inline]
    pub(super) unsafe fn frame(&self) -> &mut Frame {
        // SAFETY: only the thread that is running the call uses its record, and has no other borrow.
        unsafe { &mut *self.frame.get() }
    }

    /// Where the frame has the stack arguments.
    #[inline]
    pub(super) fn stack(&self) -> *mut u8 {
        // SAFETY: the borrow ends with the statement.
        unsafe { self.frame().stack }
    }

    /// The signature by which to read the call.
    #[inline(always)]
    pub(super) fn locate(
        &self,
        encoded: &'static Signature,
        selector: Selector,
        class: Option<Class>,
    ) -> &'static Signature {
        // SAFETY: the borrow ends with the statement, which runs no handler.
        locate(unsafe { self.frame() }, encoded, selector, class)
    }

    #[inline]
    pub(super) fn references(&self) -> RefMut<'_, References> {
        self.has_extras.set(true);
        self.references.borrow_mut()
    }

    #[inline]
    pub(super) fn set_signature(&self, signature: &'static Signature) {
        self.signature.set(signature);
        self.is_read.set(true);
    }

    #[inline]
    pub(crate) fn signature(&self) -> &'static Signature {
        if seldom(!self.is_read.get()) {
            self.read_shortcut();
        }
        // SAFETY: the call has been read, and a signature lives for ever.
        unsafe { &*self.signature.get() }
    }

    /// Fills in what the stub's shortcut leaves out, since most handlers never ask for it.
    #[inline(never)]
    fn read_shortcut(&self) {
        // SAFETY: a call on the shortcut announces its chain for as long as any handler is to run.
        let chain: &'static Chain = unsafe { &*self.slot.announced() };
        let signature = self.locate(chain.signature, chain.selector, chain.owner);
        self.outer.set(Some(chain));
        self.set_signature(signature);
        if !ptr::eq(signature, chain.signature) {
            self.watch_receiver(self.receiver());
        }
    }

    /// Makes the stub leave the rest of the call to the general path.
    #[inline]
    pub(super) fn leave_shortcut(&self) {
        #[inline(never)]
        fn leave(call: &Call) {
            if call.slot.is_free() {
                // Its hooks have all run, and one of them is being released.
                return call.outer.set(None);
            }
            call.signature();
            call.progress.afters_begun.set(call.has_result.get().into());
            call.progress.catches.set(call.outer.get().is_some_and(|chain| chain.catches));
            if !call.watches_receiver.get() {
                // The method has yet to run, so a change must reach the caller's own stack.
                // SAFETY: the borrow ends with the statement.
                unsafe { call.frame().stack = call.callers_stack() };
                call.watch_receiver(call.receiver());
            }
        }
        if !self.is_general.replace(true) {
            leave(self);
        }
    }

    /// The receiver's register, whether or not it is still alive.
    #[inline]
    pub(super) fn receiver(&self) -> Id {
        let register = self.signature().returning.receiver_register();
        // SAFETY: a method's first argument is its receiver.
        unsafe { self.frame().register(register) }
    }

    /// Retaining the receiver would put off its `dealloc`.
    #[inline]
    pub(super) fn watch_receiver(&self, receiver: Id) {
        self.deaths.set(receiver.map_or(0, deaths_at));
        self.watches_receiver.set(true);
    }

    /// Nil once the receiver has died, as when the method has released it.
    #[inline]
    pub(crate) fn instance(&self) -> Id {
        let receiver = self.receiver()?;
        if seldom(self.watches_receiver.get() && deaths_at(receiver) != self.deaths.get()) {
            self.forget_receiver();
            return None;
        }
        Some(receiver)
    }

    /// Puts nil in the frame in place of a receiver that has died.
    #[inline]
    pub(super) fn forget_dead_receiver(&self) {
        self.instance();
    }

    #[cold]
    #[inline(never)]
    fn forget_receiver(&self) {
        self.leave_shortcut();
        let register = self.signature().returning.receiver_register();
        // SAFETY: the borrow ends with the statement.
        unsafe { self.frame() }.set_register(register, 0);
        self.progress.has_other_receiver.set(true);
    }

    pub(crate) fn selector(&self) -> Option<Sel> {
        let register = self.signature().returning.receiver_register() + 1;
        // SAFETY: a method's second argument is its selector.
        let name: Option<Sel> = unsafe { self.frame().register(register) };
        name.map(|name| name.canonical().into())
    }

    /// The site, unless the call no longer has the receiver that came to it.
    fn own_site(&self) -> Option<&'static Site> {
        if self.instance().is_none() || self.progress.has_other_receiver.get() {
            return None;
        }
        // SAFETY: the site lasts while its first receiver lives.
        Some(unsafe { &*self.site.get() })
    }

    /// The receiver, and the class at which dispatch met the hooks, unless the receiver has changed.
    pub(super) fn place_of_hooks(&self) -> Option<(Object, Class)> {
        Some((self.instance()?, self.own_site()?.layer.class))
    }

    /// Whether the method has run, or a handler has set the result.
    pub(crate) fn result_is_known(&self) -> bool {
        self.has_result.get()
    }

    pub(crate) fn exception(&self) -> Id {
        self.progress.exception.get()
    }

    pub(crate) fn is_unwinding(&self) -> bool {
        self.progress.ending.get() != Ending::Returns
    }

    /// The class whose method the call runs; nothing if it is forwarded.
    pub(crate) fn method_class(&self) -> Option<Class> {
        let (receiver, name) = (self.instance(), self.selector());
        let outer = self.outer.get()?;
        let (Some(receiver), Some(name)) = (receiver, name) else { return outer.owner };
        match self.own_site().filter(|site| site.layer.selector() == name.canonical()) {
            Some(site) => {
                let method = Method::from_entry(outer.method.unwrap_or(site.layer.covered()));
                match (method, self.inner.get().unwrap_or(outer).zero_method()) {
                    (Some(method), _) => Some(visible_owner(method)),
                    (None, Some(_)) => Some(receiver.class().visible()),
                    (None, None) => None,
                }
            }
            None => find_method(receiver.class(), name.canonical()).map(visible_owner),
        }
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    #[inline(always)]
    pub(crate) unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let place = self.signature().place(slot, buffer)?;
        if matches!(slot, Slot::Argument(0)) {
            self.forget_dead_receiver();
        }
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
        let place = self.signature().place(slot, value)?;
        if self.progress.ending.get() == Ending::Abandoned {
            refuse!("the call cannot be changed, since its thread is ending");
        }
        // SAFETY: the value has the slot's type, and the place is this call's.
        unsafe { self.change(slot, place, |frame| frame.write(place, value)) };
        self.update_invocation();
        Ok(())
    }

    /// # Safety
    /// The place must be the slot's. `write` must put a value of its type there, and do nothing else.
    #[inline]
    pub(super) unsafe fn change(&self, slot: Slot, place: &Place, write: impl FnOnce(&mut Frame)) {
        self.leave_shortcut();
        if self.progress.ending.get() == Ending::Abandoned {
            return;
        }
        self.progress.is_changed.set(true);
        let old = matches!(slot, Slot::Argument(0..2)).then(|| (self.instance(), self.selector()));
        // SAFETY: `write` uses the call in no other way.
        write(unsafe { self.frame() });
        // Base's `invoke` sets the target that it has, and a reference would put off its `dealloc`.
        let is_same_receiver = old.is_some_and(|(receiver, _)| receiver == self.receiver());
        if self.signature().is_object(slot) && !is_same_receiver {
            // SAFETY: the place has just been given an object, a block or nil.
            unsafe { self.own(slot, place) };
        }
        if let Some(old) = old {
            self.redirect(old);
        }
        if matches!(slot, Slot::Result) {
            self.progress.has_set_result.set(true);
            self.complete_result();
        }
    }

    /// Under ARC, a handler's own reference is gone as soon as the handler returns.
    ///
    /// # Safety
    /// The place must be the slot's, and have an object, a block or nil.
    #[inline(never)]
    unsafe fn own(&self, slot: Slot, place: &Place) {
        // `dealloc` frees its receiver whoever holds it.
        if self.selector().is_some_and(|name| name.canonical() == known::DEALLOC) {
            return;
        }
        // SAFETY: the handler has put an object, a block or nil in this place of the frame.
        let reference = unsafe { own_object(self.signature(), slot, self.frame.get(), place) };
        match slot {
            // A pool cannot be retained, but the call may have the method's reference to it.
            Slot::Result if reference.is_none() && self.owns_result() => {}
            Slot::Result => self.references().set_result(reference),
            Slot::Argument(_) => self.references().hold(reference),
        }
    }

    fn owns_result(&self) -> bool {
        // SAFETY: any word is a number.
        let result = unsafe { self.frame().integer_result::<usize>() };
        self.references().result().is_some_and(|owned| owned.address() == result)
    }

    /// A method may return what a handler has given it, or a part of that, which only the call owns.
    pub(super) fn own_borrowed_result(&self) {
        let is_at_risk = self.progress.is_changed.get() && self.references().holds_only_others();
        if is_at_risk
            && self.signature().is_object(Slot::Result)
            && self.progress.callers_family.get() == Family::None
        {
            // SAFETY: the call is about to return that object.
            unsafe { self.own(Slot::Result, &self.signature().plan.result) };
        }
    }

    /// Adds what a method would have left beside the value that is now in the frame.
    #[inline]
    pub(super) fn complete_result(&self) {
        let plan = &self.signature().plan;
        // SAFETY: the borrow ends with the statement.
        unsafe { self.frame() }.finish(plan);
        if let Some(wide) = self.wide() {
            // SAFETY: only this call uses its spare room.
            unsafe { (*wide).replace_result(plan.stacked_results) };
        }
        self.has_result.set(true);
    }

    #[inline]
    pub(super) fn wide(&self) -> Option<*mut WideRegisters> {
        seldom(self.is_wide.get()).then_some(self.spare.cast())
    }

    /// A new receiver or selector may have another method, which is then the one to run.
    #[cold]
    fn redirect(&self, (old_receiver, old_name): (Id, Option<Sel>)) {
        let (signature, receiver) = (self.signature(), self.receiver());
        self.watch_receiver(receiver);
        self.progress.has_other_receiver.update(|had| had || receiver != old_receiver);
        let (Some(receiver), Some(name)) = (receiver, self.selector().map(Sel::canonical)) else {
            self.progress.methods_family.set(Family::None);
            return self.imp.set(signature.returning.send());
        };
        if old_receiver != Some(receiver) || old_name.map(Sel::canonical) != Some(name) {
            let class = receiver.class();
            self.has_extras.set(true);
            self.progress.methods_family.set(Family::of(name, signature, class.is_meta()));
            self.imp.set(unhooked_imp(class, name, signature.returning));
        }
    }
}
