//! An invocation's arguments and result, and the references that it holds to them.
//!
//! Like Foundation's, an invocation is for one thread at a time. The method that it calls may use
//! it again, so its state is in cells and no borrow lasts across a call.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::{CStr, CString, c_char};
use std::ptr;

use super::{Origin, Signature};
use crate::abi::{Class, Id, Object, Sel};
use crate::arch::{Frame, OwnedFrame};
use crate::block::{Block, OwnedBlock};
use crate::encoding::Kind;
use crate::memory::{self, Native, Payload, Strong};
use crate::seam;
use crate::selector::known;
use crate::sys::{OrRecord, Result, refusal, refuse};

/// A pointer value that an invocation owns.
enum Kept {
    Object(Strong),
    Block(OwnedBlock),
    String(CString),
}

impl Kept {
    /// # Safety
    /// `value` must be null, or an object, a block or a C string as `kind` says.
    unsafe fn new(kind: &Kind, value: *const c_char) -> Option<Kept> {
        // SAFETY: the caller's promise.
        unsafe {
            let object = Object::from_ptr(value)?;
            match kind {
                // It will be freed whoever retains it, and could not be released after that.
                Kind::Object if memory::is_dying(object) => None,
                Kind::Object => Strong::retain(object).map(Kept::Object),
                Kind::Block => Block::new(object).copy().or_record().map(Kept::Block),
                _ => Some(Kept::String(CStr::from_ptr(value).to_owned())),
            }
        }
    }

    fn as_ptr(&self) -> *const c_char {
        match self {
            Kept::Object(object) => object.get().as_ptr(),
            Kept::Block(copy) => copy.get().object().as_ptr(),
            Kept::String(copy) => copy.as_ptr(),
        }
    }
}

/// The result, or an argument by its index.
#[derive(Clone, Copy)]
pub enum Slot {
    Result,
    Argument(usize),
}

pub struct Invocation {
    pub signature: &'static Signature,
    /// The values lie where the call needs them, so making it moves nothing.
    values: UnsafeCell<OwnedFrame>,
    /// Empty until the arguments are retained; then the result, each argument, and last the values
    /// that were replaced during a hooked call.
    kept: RefCell<Vec<Option<Kept>>>,
    retains: Cell<bool>,
    pub origin: Origin,
}

impl Payload for Invocation {
    fn class() -> Class {
        seam::NS_INVOCATION.class()
    }
}

impl Invocation {
    /// An `NSInvocation` whose values are all zero.
    #[inline]
    pub fn create<'a>(signature: &'static Signature) -> Result<(Strong, &'a Invocation)> {
        let (object, invocation) = Native::create_in_place(|| Invocation {
            signature,
            values: UnsafeCell::new(OwnedFrame::registers_only()),
            kept: RefCell::default(),
            retains: Cell::new(false),
            origin: Origin::default(),
        })?;
        if signature.is_register_only {
            invocation.frame().zero_registers();
        } else {
            // SAFETY: nothing else has the values yet.
            unsafe { *invocation.values.get() = OwnedFrame::new(&signature.plan) };
        }
        Ok((object, invocation))
    }

    #[inline]
    pub fn from_object<'a>(object: Object) -> Result<&'a Invocation> {
        let invocation = Native::get(object);
        invocation.ok_or_else(|| {
            refusal!("this instance of {} is not an invocation with a signature", object.class())
        })
    }

    /// Gives up a reference. If the invocation owns values, the caller may still be using them.
    pub fn let_go(&self, reference: Strong) {
        if self.retains.get() {
            reference.autorelease();
        }
    }

    /// No borrow of the frame lasts across a call.
    #[allow(clippy::mut_from_ref)]
    #[inline]
    pub(super) fn frame(&self) -> &mut Frame {
        // SAFETY: one thread uses an invocation at a time.
        unsafe { &mut (*self.values.get()).frame }
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    #[inline]
    pub unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let place = self.signature.place(slot, buffer)?;
        // SAFETY: the caller's promise.
        unsafe { self.frame().read(place, buffer) };
        Ok(())
    }

    /// # Safety
    /// `value` must be null or hold a value of the slot's type.
    #[inline]
    pub unsafe fn set(&self, slot: Slot, value: *const u8) -> Result<()> {
        let place = self.signature.place(slot, value)?;
        // SAFETY: the caller's promise.
        unsafe { self.frame().write(place, value) };
        self.changed(slot);
        Ok(())
    }

    /// Owns a new value if it must, and passes it on to the hooked call that this stands for.
    #[inline]
    pub(super) fn changed(&self, slot: Slot) {
        self.keep(slot);
        if let Some(call) = self.origin.live() {
            // SAFETY: the call has this signature.
            unsafe { call.take(slot, self.frame()) };
        }
    }

    /// Copies every argument from a saved call of the same signature.
    ///
    /// # Safety
    /// `frame` must hold such a call.
    #[inline]
    pub unsafe fn load_arguments(&self, frame: &mut Frame) {
        let places = &self.signature.plan.arguments;
        if self.signature.is_register_only {
            self.frame().copy_argument_registers(frame);
        } else {
            // SAFETY: the caller's promise.
            places.iter().for_each(|place| unsafe { self.frame().transfer(place, frame, place) });
        }
        if self.retains.get() {
            (0..places.len()).for_each(|index| self.replace_kept(Slot::Argument(index)));
        }
    }

    /// # Safety
    /// As for [`Invocation::load_arguments`], and the call must have a result.
    pub unsafe fn load_result(&self, frame: &mut Frame) {
        let place = &self.signature.plan.result;
        // SAFETY: the caller's promise.
        unsafe { self.frame().transfer(place, frame, place) };
        self.keep(Slot::Result);
    }

    /// # Safety
    /// As for [`Invocation::load_arguments`].
    #[inline]
    pub unsafe fn store_result(&self, frame: &mut Frame) {
        let place = &self.signature.plan.result;
        if self.signature.is_register_only {
            frame.copy_result_registers(self.frame());
        } else {
            // SAFETY: the caller's promise.
            unsafe { frame.transfer(place, self.frame(), place) };
        }
    }

    /// Argument 0 or 1, if it is a word and not zero.
    #[inline]
    fn word<T: Copy>(&self, index: usize) -> Option<T> {
        let register = self.signature.returning.receiver_register() + index;
        if index >= self.signature.leading_words {
            return None;
        }
        // SAFETY: the register holds a word, and the callers' types are pointers.
        unsafe { self.frame().register(register) }
    }

    #[inline]
    fn set_word(&self, index: usize, address: usize) -> Result<()> {
        if index >= self.signature.leading_words {
            let missing = ["target", "selector"][index];
            refuse!("the signature {} has no {missing}", self.signature.text());
        }
        self.frame().set_register(self.signature.returning.receiver_register() + index, address);
        self.changed(Slot::Argument(index));
        Ok(())
    }

    #[inline]
    pub fn target(&self) -> Id {
        self.word(0)
    }

    #[inline]
    pub fn selector(&self) -> Option<Sel> {
        self.word(1).filter(|_| !self.signature.is_for_block)
    }

    #[inline]
    pub fn set_target(&self, target: Id) -> Result<()> {
        self.set_word(0, target.map_or(0, Object::address))
    }

    pub fn set_selector(&self, selector: Option<Sel>) -> Result<()> {
        self.set_word(1, selector.map_or(0, |it| ptr::from_ref(it.0).expose_provenance()))
    }

    pub fn retains_arguments(&self) -> bool {
        self.retains.get()
    }

    /// From now on, owns every object, and a copy of every block and C string.
    pub fn retain_arguments(&self) {
        if !self.retains.replace(true) {
            let count = self.signature.arguments.len();
            self.kept.borrow_mut().resize_with(count + 1, || None);
            (0..count).map(Slot::Argument).chain([Slot::Result]).for_each(|slot| self.keep(slot));
        }
    }

    #[inline]
    fn keep(&self, slot: Slot) {
        if self.retains.get() {
            self.replace_kept(slot);
        }
    }

    #[cold]
    fn replace_kept(&self, slot: Slot) {
        let Signature { types, plan, .. } = self.signature;
        let (position, parameter, place) = match slot {
            Slot::Result => (0, &types.result, &plan.result),
            Slot::Argument(index) => (index + 1, &types.arguments[index], &plan.arguments[index]),
        };
        if !matches!(parameter.ty.kind, Kind::Object | Kind::Block | Kind::CString) {
            return;
        }
        let mut value: *const c_char = ptr::null();
        // SAFETY: each of those kinds is a pointer.
        unsafe { self.frame().read(place, (&raw mut value).cast()) };
        if self.kept.borrow()[position].as_ref().is_some_and(|kept| kept.as_ptr() == value) {
            return;
        }
        // An object that counts for itself does not say that it is dying.
        let is_dealloc_target = matches!(slot, Slot::Argument(0))
            && self.origin.live().is_some()
            && self.selector().is_some_and(|name| name.canonical() == known::DEALLOC);
        // SAFETY: the kind gives the value's type.
        let own = || unsafe { Kept::new(&parameter.ty.kind, value) };
        let new = if is_dealloc_target { None } else { own() };
        if let Some(new) = &new {
            // SAFETY: the place holds a pointer.
            unsafe { self.frame().write(place, ptr::from_ref(&new.as_ptr()).cast()) };
        }
        let old = std::mem::replace(&mut self.kept.borrow_mut()[position], new);
        // The handler may have read the old value, or the method returned it.
        if old.is_some() && self.origin.live().is_some() {
            self.kept.borrow_mut().push(old);
        }
    }
}
