//! An invocation's arguments and result, and the references that it holds to them.
//!
//! Like Foundation's, an invocation is for one thread at a time. The method that it calls may use
//! it again, so its state is in cells and no borrow lasts across a call.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::CString;
use std::ptr;

use super::{Field, Origin, Signature};
use crate::abi::{Class, Id, Object, Sel, Text};
use crate::arch::{Frame, Scratch, copy_value};
use crate::block::{Block, OwnedBlock};
use crate::encoding::Kind;
use crate::memory::{Native, Payload, Strong};
use crate::seam;
use crate::sys::{OrRecord, Result, refusal, refuse};

#[allow(dead_code, reason = "each is held only to be dropped")]
enum Kept {
    Object(Strong),
    Block(OwnedBlock),
    String(CString),
}

/// The result, or an argument by its index.
#[derive(Clone, Copy)]
pub enum Slot {
    Result,
    Argument(usize),
}

pub struct Invocation {
    pub signature: &'static Signature,
    values: UnsafeCell<Scratch>,
    /// Empty until the arguments are retained; then the result's first.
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
        let object = Native::create(Invocation {
            signature,
            values: UnsafeCell::new(Scratch::new(signature.values_size)),
            kept: RefCell::default(),
            retains: Cell::new(false),
            origin: Origin::default(),
        })?;
        let invocation = Invocation::from_object(object.get())?;
        // SAFETY: the values have that many bytes.
        unsafe { invocation.at(&signature.result).write_bytes(0, signature.values_size) };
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

    #[inline]
    pub(super) fn at(&self, field: &Field) -> *mut u8 {
        // SAFETY: the borrow ends here, and the offset is one of this signature's.
        unsafe { (*self.values.get()).as_ptr().add(field.offset) }
    }

    #[inline]
    fn field(&self, slot: Slot) -> Result<&'static Field> {
        match slot {
            Slot::Result => Ok(&self.signature.result),
            Slot::Argument(index) => self.signature.argument(index),
        }
    }

    #[inline]
    fn field_for(&self, slot: Slot, buffer: *const u8) -> Result<&'static Field> {
        let field = self.field(slot)?;
        if buffer.is_null() && field.size > 0 {
            refuse!("the buffer for a value of an invocation is NULL");
        }
        Ok(field)
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    #[inline]
    pub unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let field = self.field_for(slot, buffer)?;
        // SAFETY: the caller's promise.
        unsafe { copy_value(self.at(field), buffer, field.size) };
        Ok(())
    }

    /// # Safety
    /// `value` must be null or hold a value of the slot's type.
    #[inline]
    pub unsafe fn set(&self, slot: Slot, value: *const u8) -> Result<()> {
        let field = self.field_for(slot, value)?;
        // SAFETY: the caller's promise.
        unsafe {
            copy_value(value, self.at(field), field.size);
            self.keep(slot);
            self.origin.live().inspect(|call| call.store(slot, self.at(field)));
        }
        Ok(())
    }

    /// Copies every argument from a saved call of the same signature.
    ///
    /// # Safety
    /// `frame` must hold such a call.
    #[inline]
    pub unsafe fn load_arguments(&self, frame: &mut Frame) {
        let signature = self.signature;
        for (index, (field, place)) in
            signature.arguments.iter().zip(&signature.plan.arguments).enumerate()
        {
            // SAFETY: the caller's promise.
            unsafe { frame.read(place, self.at(field)) };
            self.keep(Slot::Argument(index));
        }
    }

    /// # Safety
    /// As for [`Invocation::load_arguments`], and the call must have a result.
    pub unsafe fn load_result(&self, frame: &mut Frame) {
        // SAFETY: the caller's promise.
        unsafe { frame.read(&self.signature.plan.result, self.at(&self.signature.result)) };
        self.keep(Slot::Result);
    }

    /// # Safety
    /// As for [`Invocation::load_arguments`].
    #[inline]
    pub unsafe fn store_result(&self, frame: &mut Frame) {
        // SAFETY: the caller's promise.
        unsafe { frame.write(&self.signature.plan.result, self.at(&self.signature.result)) };
    }

    /// Argument `index`, if it is a word and not zero.
    #[inline]
    fn word<T: Copy>(&self, index: usize) -> Option<T> {
        const { assert!(size_of::<Option<T>>() == 8) };
        self.signature
            .is_word(index)
            // SAFETY: the field is a word, and the callers' types are pointers.
            .then(|| unsafe { *self.at(&self.signature.arguments[index]).cast() })?
    }

    #[inline]
    fn set_word<T>(&self, index: usize, value: Option<T>) -> Result<()> {
        if !self.signature.is_word(index) {
            refuse!(
                "the signature {} has no {}",
                self.signature.text(),
                ["target", "selector"][index]
            );
        }
        // SAFETY: the field is a word.
        unsafe { self.set(Slot::Argument(index), ptr::from_ref(&value).cast()) }
    }

    #[inline]
    pub fn target(&self) -> Id {
        self.word(0)
    }

    #[inline]
    pub fn selector(&self) -> Option<Sel> {
        self.word(1).filter(|_| !self.signature.is_for_block())
    }

    #[inline]
    pub fn set_target(&self, target: Id) -> Result<()> {
        self.set_word(0, target)
    }

    pub fn set_selector(&self, selector: Option<Sel>) -> Result<()> {
        self.set_word(1, selector)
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
    pub(super) fn keep(&self, slot: Slot) {
        if self.retains.get() {
            self.replace_kept(slot);
        }
    }

    #[cold]
    fn replace_kept(&self, slot: Slot) {
        let Signature { types, result, arguments, .. } = self.signature;
        let (position, parameter, value) = match slot {
            Slot::Result => (0, &types.result, self.at(result)),
            Slot::Argument(index) => {
                (index + 1, &types.arguments[index], self.at(&arguments[index]))
            }
        };
        // The copy that is held may be the very string that a caller is still using.
        // SAFETY: a slot that holds a copy is a pointer.
        let is_held = |copy: &CString| copy.as_ptr() == unsafe { *value.cast() };
        if matches!(&self.kept.borrow()[position], Some(Kept::String(copy)) if is_held(copy)) {
            return;
        }
        // SAFETY: the kind gives the value's type.
        let new = unsafe {
            match parameter.ty.kind {
                Kind::Object => (*value.cast::<Id>()).and_then(Strong::retain).map(Kept::Object),
                Kind::Block => (*value.cast::<Option<Block>>()).and_then(|block| {
                    let copy = block.copy().or_record()?;
                    value.cast::<Block>().write(copy.get());
                    Some(Kept::Block(copy))
                }),
                Kind::CString => (*value.cast::<Option<Text>>()).map(|text| {
                    let copy = text.as_c_str().to_owned();
                    value.cast::<Text>().write(Text::borrow(&copy));
                    Kept::String(copy)
                }),
                _ => None,
            }
        };
        let old = std::mem::replace(&mut self.kept.borrow_mut()[position], new);
        drop(old);
    }
}
