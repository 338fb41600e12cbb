//! An invocation's arguments and result, and the references that it holds to them.
//!
//! Like Foundation's, an invocation is for one thread at a time. The method that it calls may use
//! it again, so its state is in cells and no borrow lasts across a call.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ptr;

use super::owned::{OwnedValue, pointer_at};
use super::{Origin, Signature};
use crate::abi::{Class, Id, Object, Sel};
use crate::arch::{Frame, OwnedFrame};
use crate::encoding::Kind;
use crate::memory::{Native, Payload, Strong};
use crate::model::built_in_class;
use crate::selector::known;
use crate::sys::{Result, refusal, refuse};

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
    /// Set while `forwardInvocation:` runs, whose results are then kept in `results_set`.
    pub(super) holds_results: Cell<bool>,
    pub(super) results_set: RefCell<Vec<Strong>>,
    pub origin: Origin,
}

built_in_class!(NS_INVOCATION, exported "NSInvocation", size_of::<Native<Invocation>>());

impl Payload for Invocation {
    fn class() -> Class {
        NS_INVOCATION.class()
    }
}

impl Invocation {
    /// An `NSInvocation` whose values are all zero.
    #[inline]
    pub fn create(signature: &'static Signature) -> Result<Strong> {
        let object = Native::create_in_place(|| Invocation {
            signature,
            values: UnsafeCell::new(OwnedFrame::registers_only()),
            // As constants they are not built on the stack, whose reading back would stall.
            owned: const { RefCell::new(Vec::new()) },
            retains: Cell::new(false),
            holds_results: Cell::new(false),
            results_set: const { RefCell::new(Vec::new()) },
            origin: Origin::default(),
        })?;
        // SAFETY: the object was just made with an invocation in it.
        let invocation = unsafe { Invocation::of_unchecked(object.get()) };
        if signature.is_register_only {
            // SAFETY: the invocation is new, so nothing else has its frame.
            unsafe { invocation.frame() }.zero_registers();
        } else {
            // SAFETY: nothing else has the values yet.
            unsafe { *invocation.values.get() = OwnedFrame::new(&signature.plan) };
        }
        Ok(object)
    }

    /// # Safety
    /// The object must come from [`Invocation::create`], and must outlive the result.
    #[inline(always)]
    pub unsafe fn of_unchecked<'a>(object: Object) -> &'a Invocation {
        // SAFETY: the object was made with this state, and outlives the result.
        unsafe { Native::get_unchecked(object) }
    }

    #[inline]
    pub fn from_object(object: &Object) -> Result<&Invocation> {
        let invocation = Native::get(object);
        invocation.ok_or_else(|| {
            refusal!("this instance of {} is not an invocation with a signature", object.class())
        })
    }

    /// Releases a reference to an invocation. If it owns its values it is autoreleased instead,
    /// since the caller may still be using them.
    #[inline]
    pub fn let_go(reference: Strong) {
        if Native::get(&reference.get()).is_some_and(Invocation::retains_arguments) {
            reference.autorelease();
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
        self.changed(slot);
        if matches!(slot, Slot::Result) && self.signature.is_object(slot) {
            self.hold_result();
        }
        Ok(())
    }

    #[inline(never)]
    fn hold_result(&self) {
        if self.holds_results.get() {
            let (kind, place) = self.signature.kind_and_place(Slot::Result);
            // SAFETY: the result is an object or a block, which the program has just set.
            let owned = unsafe { OwnedValue::of(kind, self.frame(), place) };
            let object = owned.and_then(OwnedValue::into_object);
            self.results_set.borrow_mut().extend(object);
        }
    }

    /// How many references to the object this owns.
    pub(super) fn references_to(&self, object: Object) -> usize {
        let owned = self.owned.borrow();
        owned.iter().flatten().filter(|it| ptr::eq(it.as_ptr(), object.as_ptr())).count()
    }

    /// Owns a new value if it must, and passes it on to the hooked call that this stands for.
    #[inline]
    pub(super) fn changed(&self, slot: Slot) {
        self.own_if_retaining(slot);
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
            self.owned.borrow_mut().resize_with(count + 1, || None);
            (0..count)
                .map(Slot::Argument)
                .chain([Slot::Result])
                .for_each(|slot| self.own_if_retaining(slot));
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
        if !matches!(kind, Kind::Object | Kind::Block | Kind::CString) {
            return;
        }
        let position = if let Slot::Argument(index) = slot { index + 1 } else { 0 };
        // SAFETY: each of those kinds is a pointer.
        let value = unsafe { pointer_at(self.frame(), place) };
        if self.owned.borrow()[position].as_ref().is_some_and(|owned| owned.as_ptr() == value) {
            return;
        }
        // `is_dying` may not know of an object that has its own count, so look for `dealloc`.
        let is_dealloc_target = matches!(slot, Slot::Argument(0))
            && self.origin.live().is_some()
            && self.selector().is_some_and(|name| name.canonical() == known::DEALLOC);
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
