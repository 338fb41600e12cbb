//! An invocation's arguments and result, and the references that it holds to them.
//!
//! Like Foundation's, an invocation is for one thread at a time. The method that it calls may use
//! it again, so its state is in cells and no borrow lasts across a call.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ptr;

use super::forwarded::Forwarded;
use super::owned::{OwnedValue, pointer_at};
use super::{Origin, Signature};
use crate::abi::{Id, Object, Sel};
use crate::arch::{Frame, OwnedFrame};
use crate::encoding::Kind;
use crate::selector::known;
use crate::sys::{Result, refuse};

/// The result, or an argument by its index.
#[derive(Clone, Copy)]
pub enum Slot {
    Result,
    Argument(usize),
}

pub struct Invocation {
    pub signature: &'static Signature,
    /// The values are stored where the call needs them, so invoking copies nothing.
    values: UnsafeCell<OwnedFrame>,
    /// Empty until the arguments are retained; then the result, each argument, and last the values
    /// that were replaced during a hooked call.
    owned: RefCell<Vec<Option<OwnedValue>>>,
    retains: Cell<bool>,
    retains_target: Cell<bool>,
    pub(super) forwarded: Forwarded,
    pub origin: Origin,
}

impl Invocation {
    /// [`Invocation::zero`] must come next.
    #[inline(always)]
    pub(super) fn unset(signature: &'static Signature) -> Invocation {
        Invocation {
            signature,
            values: UnsafeCell::new(OwnedFrame::registers_only()),
            // As a constant it is not built on the stack, whose reading back would stall.
            owned: const { RefCell::new(Vec::new()) },
            retains: Cell::new(false),
            retains_target: Cell::new(false),
            forwarded: Forwarded::default(),
            origin: Origin::default(),
        }
    }

    /// Gives a new invocation its values, once it is where it will stay.
    ///
    /// # Safety
    /// Nothing else may be using the invocation.
    #[inline(always)]
    pub(super) unsafe fn zero(&self) {
        // SAFETY: nothing else has the values.
        unsafe {
            if self.signature.is_register_only {
                self.frame().zero_registers();
            } else {
                *self.values.get() = OwnedFrame::new(&self.signature.plan);
            }
        }
    }

    /// # Safety
    /// No other borrow of the frame may be in use while the result is.
    #[allow(clippy::mut_from_ref)]
    #[inline]
    pub(super) unsafe fn frame(&self) -> &mut Frame {
        // SAFETY: one thread uses an invocation at a time, and the caller has no other borrow.
        unsafe { &mut (*self.values.get()).frame }
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    #[inline]
    pub unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let place = self.signature.place(slot, buffer)?;
        // SAFETY: the place is this signature's, and the caller's buffer has room for it.
        unsafe { self.frame().read(place, buffer) };
        Ok(())
    }

    /// # Safety
    /// `value` must be null or hold a value of the slot's type.
    #[inline]
    pub unsafe fn set(&self, slot: Slot, value: *const u8) -> Result<()> {
        let place = self.signature.place(slot, value)?;
        // SAFETY: the place is this signature's, and the caller's value has its type.
        unsafe { self.frame().write(place, value) };
        if matches!(slot, Slot::Result) && self.forwarded.is_open() {
            self.result_was_set();
        }
        self.changed(slot);
        Ok(())
    }

    /// Owns a new value if it must, and passes it on to the hooked call that this stands for.
    #[inline]
    pub(super) fn changed(&self, slot: Slot) {
        self.own_if_retaining(slot);
        if let Some(call) = self.origin.live() {
            // SAFETY: the call has this signature.
            unsafe { call.take(slot, self.frame()) };
        } else if self.origin.is_linked() && matches!(slot, Slot::Result) {
            self.keep_for_handler();
        }
    }

    /// This thread's pool may be drained before the handler's thread has taken the result.
    #[cold]
    fn keep_for_handler(&self) {
        if !self.retains.get() {
            self.owned.borrow_mut().resize_with(1, || None);
            self.replace_owned(Slot::Result);
        }
        self.origin.answer();
    }

    /// Copies every argument from a saved call of the same signature.
    ///
    /// # Safety
    /// `frame` must hold such a call.
    #[inline]
    pub unsafe fn load_arguments(&self, frame: &mut Frame) {
        let places = &self.signature.plan.arguments;
        if self.signature.is_register_only {
            // SAFETY: this is the only borrow of the frame, and it ends with the statement.
            unsafe { self.frame() }.copy_argument_registers(frame);
        } else {
            // SAFETY: both frames hold a call of this signature.
            places.iter().for_each(|place| unsafe { self.frame().transfer(place, frame, place) });
        }
        if self.retains.get() {
            (0..places.len()).for_each(|index| self.replace_owned(Slot::Argument(index)));
        }
    }

    /// # Safety
    /// `frame` must hold a call of the same signature, whose result has been set.
    pub unsafe fn load_result(&self, frame: &mut Frame) {
        let place = &self.signature.plan.result;
        // SAFETY: both frames hold a call of this signature.
        unsafe { self.frame().transfer(place, frame, place) };
        self.own_if_retaining(Slot::Result);
    }

    /// # Safety
    /// `frame` must hold a call of the same signature.
    #[inline]
    pub unsafe fn store_result(&self, frame: &mut Frame) {
        let place = &self.signature.plan.result;
        if self.signature.is_register_only {
            // SAFETY: this is the only borrow of the frame, and it ends with the statement.
            frame.copy_result_registers(unsafe { self.frame() });
        } else {
            // SAFETY: both frames hold a call of this signature.
            unsafe { frame.transfer(place, self.frame(), place) };
        }
    }

    /// Argument 0 or 1, if it is a word and not zero.
    ///
    /// # Safety
    /// `T` must be the non-null pointer type that the argument has.
    #[inline]
    unsafe fn word<T: Copy>(&self, index: usize) -> Option<T> {
        let register = self.signature.returning.receiver_register() + index;
        if index >= self.signature.leading_words {
            return None;
        }
        // SAFETY: the argument is a word in that register, and the caller's `T` is its type.
        unsafe { self.frame().register(register) }
    }

    #[inline]
    fn set_word(&self, index: usize, address: usize) -> Result<()> {
        if index >= self.signature.leading_words {
            let missing = ["target", "selector"][index];
            refuse!("the signature {} has no {missing}", self.signature.text());
        }
        let register = self.signature.returning.receiver_register() + index;
        // SAFETY: this is the only borrow of the frame, and it ends with the statement.
        unsafe { self.frame() }.set_register(register, address);
        self.changed(Slot::Argument(index));
        Ok(())
    }

    #[inline]
    pub fn target(&self) -> Id {
        // SAFETY: the first argument of a method or a block is an object.
        unsafe { self.word(0) }
    }

    #[inline]
    pub fn selector(&self) -> Option<Sel> {
        // SAFETY: a method's second argument is a selector, and a block's is discarded.
        unsafe { self.word(1) }.filter(|_| !self.signature.is_for_block)
    }

    pub(super) fn is_dealloc(&self) -> bool {
        self.selector().is_some_and(|name| name.canonical() == known::DEALLOC)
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

    pub fn retains_target(&self) -> bool {
        self.retains_target.get()
    }

    /// From now on, owns every object, and a copy of every block and C string.
    pub fn retain_arguments(&self) {
        self.retain_all_but_target();
        self.retains_target.set(true);
        if !self.signature.arguments.is_empty() {
            self.replace_owned(Slot::Argument(0));
        }
    }

    pub fn retain_all_but_target(&self) {
        if !self.retains.replace(true) {
            let count = self.signature.arguments.len();
            self.owned.borrow_mut().resize_with(count + 1, || None);
            for slot in (1..count).map(Slot::Argument).chain([Slot::Result]) {
                self.replace_owned(slot);
            }
        }
    }

    #[inline]
    fn own_if_retaining(&self, slot: Slot) {
        if self.retains.get() {
            self.replace_owned(slot);
        }
    }

    #[cold]
    fn replace_owned(&self, slot: Slot) {
        let (kind, place) = self.signature.kind_and_place(slot);
        let is_left_alone = matches!(slot, Slot::Argument(0)) && !self.retains_target.get();
        if is_left_alone || !matches!(kind, Kind::Object | Kind::Block | Kind::CString) {
            return;
        }
        let position = if let Slot::Argument(index) = slot { index + 1 } else { 0 };
        // SAFETY: each of those kinds is a pointer.
        let value = unsafe { pointer_at(self.frame(), place) };
        if self.owned.borrow()[position].as_ref().is_some_and(|owned| owned.as_ptr() == value) {
            return;
        }
        // `is_dying` may not know of an object that has its own count, so look for `dealloc`.
        let is_dealloc_target =
            matches!(slot, Slot::Argument(0)) && self.origin.live().is_some() && self.is_dealloc();
        // SAFETY: the place is this frame's, and the kind gives its type.
        let own = || unsafe { OwnedValue::of(kind, self.frame(), place) };
        let new = if is_dealloc_target { None } else { own() };
        let old = std::mem::replace(&mut self.owned.borrow_mut()[position], new);
        // The handler may still be using the old value, so it lives as long as the invocation.
        if old.is_some() && self.origin.live().is_some() {
            self.owned.borrow_mut().push(old);
        }
    }
}
