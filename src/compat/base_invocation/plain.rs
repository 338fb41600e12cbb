//! An invocation that Base itself made, used through its methods as one of the runtime's would be.
//! What Base would raise for is refused first.

use std::ffi::CStr;
use std::ptr;

use super::{signature, wrapper};
use crate::abi::{BLOCK_ON_HEAP, Bool, Class, Id, Imp, Object, Sel, Text};
use crate::arch::Scratch;
use crate::block::Block;
use crate::dispatch::{Arguments, send};
use crate::encoding::Kind;
use crate::invocation::{Engine, Invocation, Maker, Signature, Slot};
use crate::memory::Strong;
use crate::selector::{Selector, known};
use crate::sys::{Result, refusal, refuse};

pub struct Plain<'a> {
    object: &'a Object,
    pub signature: &'static Signature,
}

impl<'a> Plain<'a> {
    pub fn from_object(object: &'a Object) -> Result<Plain<'a>> {
        let family = wrapper::base().and_then(|base| base.class.superclass());
        let is_invocation = family.is_some_and(|it| object.class().inherits_from(it));
        // SAFETY: an invocation's `methodSignature` takes no arguments and returns an object.
        let ask = || unsafe { send::<Id>(*object, Selector::named(c"methodSignature"), ()) };
        let Some(signature) = is_invocation.then(ask).flatten() else {
            refuse!("this instance of {} is not an invocation with a signature", object.class());
        };
        Ok(Plain { object, signature: Signature::read(signature)?.0 })
    }

    /// An autoreleased invocation of Base's with the same target and arguments, and the same result.
    pub(super) fn copy_of(own: &Invocation) -> Result<Object> {
        let Some(base) = wrapper::base() else { refuse!("GNUstep Base is not loaded") };
        signature::require_known_to_base(own.signature)?;
        let signature = signature::with_types(own.signature.text())?;
        let name = Selector::named(c"initWithMethodSignature:");
        // SAFETY: both methods return an owned object, and the second takes a signature.
        let object = unsafe {
            let blank = send::<Id>(base.class.into(), known::ALLOC, ());
            let new = blank.and_then(|it| (signature,).call::<Id>(base.initializer, it, name));
            new.and_then(|it| Strong::adopt(it).autorelease())
        };
        let object = object.ok_or_else(|| refusal!("GNUstep Base made no invocation"))?;
        let copy = Plain { object: &object, signature: own.signature };
        for slot in (0..own.signature.arguments.len()).map(Slot::Argument).chain([Slot::Result]) {
            let mut value = copy.room_for(slot)?;
            // SAFETY: the two have one signature, and `value` has room for this slot of it.
            unsafe {
                own.get(slot, value.as_ptr())?;
                copy.set(slot, value.as_ptr())?;
            }
        }
        Ok(object)
    }

    /// # Safety
    /// The method must take these arguments and return an `R`.
    unsafe fn send<R>(&self, name: &'static CStr, arguments: impl Arguments) -> R {
        // SAFETY: the method takes these arguments and returns an `R`.
        unsafe { send(*self.object, Selector::named(name), arguments) }
    }

    /// Base moves a whole word for the first two arguments.
    fn room_for(&self, slot: Slot) -> Result<Scratch> {
        let place = self.signature.place(slot, ptr::dangling())?;
        if matches!(slot, Slot::Argument(0..2)) && place.size > size_of::<usize>() {
            refuse!("NSInvocation has no room for the first argument of {}", self.signature.text());
        }
        Ok(Scratch::new(place.size.max(size_of::<usize>())))
    }

    fn has_result(&self) -> bool {
        let ivar =
            self.object.class().ancestry().find_map(|it| it.find_ivar(Text::new(c"_validReturn")));
        // SAFETY: that ivar, which Base's header declares, is a BOOL.
        ivar.is_none_or(|it| unsafe { *self.object.as_ptr::<Bool>().add(it.offset) } != 0)
    }

    /// # Safety
    /// `buffer` must be null or have room for the value.
    pub unsafe fn get(&self, slot: Slot, buffer: *mut u8) -> Result<()> {
        let (size, mut value) = (self.signature.place(slot, buffer)?.size, self.room_for(slot)?);
        if size == 0 {
            return Ok(());
        }
        // SAFETY: `value` has room for what Base writes, and `buffer` for the value itself.
        unsafe {
            match slot {
                Slot::Argument(index) => {
                    self.send(c"getArgument:atIndex:", (value.as_ptr(), index))
                }
                Slot::Result if self.has_result() => {
                    self.send(c"getReturnValue:", (value.as_ptr(),))
                }
                Slot::Result => value.as_ptr().write_bytes(0, size),
            }
            buffer.copy_from_nonoverlapping(value.as_ptr(), size);
        }
        Ok(())
    }

    /// # Safety
    /// `value` must be null or hold a value of the slot's type.
    pub unsafe fn set(&self, slot: Slot, value: *const u8) -> Result<()> {
        let (size, mut room) = (self.signature.place(slot, value)?.size, self.room_for(slot)?);
        let pointer = room.as_ptr().cast::<Id>();
        // SAFETY: `room` has space for the value and for a word, and holds what the slot's kind says.
        unsafe {
            pointer.write(None);
            if size > 0 {
                room.as_ptr().copy_from_nonoverlapping(value, size);
            }
            let Slot::Argument(index) = slot else {
                send::<()>(*self.object, known::SET_RETURN_VALUE, (pointer,));
                return Ok(());
            };
            let kind = &self.signature.types.arguments[index].ty.kind;
            let must_copy = matches!(kind, Kind::CString | Kind::Block)
                && pointer.cast::<usize>().read() != 0
                && self.retains_arguments();
            if must_copy && *kind == Kind::CString {
                refuse!(
                    "GNUstep Base corrupts a C string that is set once its arguments are retained"
                );
            }
            let copy = if must_copy { heap_copy(*pointer)? } else { None };
            if let Some(copy) = &copy {
                pointer.write(Some(copy.get()));
            }
            self.send::<()>(c"setArgument:atIndex:", (pointer, index));
        }
        Ok(())
    }

    pub fn target(&self) -> Id {
        // SAFETY: the method returns an object.
        unsafe { self.send(c"target", ()) }
    }

    pub fn selector(&self) -> Option<Sel> {
        // SAFETY: the method returns a selector, unless the target is a block.
        (!self.signature.is_for_block).then(|| unsafe { self.send(c"selector", ()) })?
    }

    pub fn set_target(&self, target: Id) -> Result<()> {
        // SAFETY: the method takes an object.
        unsafe { self.send::<()>(c"setTarget:", (target,)) };
        Ok(())
    }

    pub fn set_selector(&self, selector: Option<Sel>) -> Result<()> {
        // SAFETY: the method takes a selector.
        unsafe { self.send::<()>(c"setSelector:", (selector,)) };
        Ok(())
    }

    pub fn retains_arguments(&self) -> bool {
        // SAFETY: the method returns a BOOL.
        unsafe { self.send::<Bool>(c"argumentsRetained", ()) != 0 }
    }

    /// Base only retains a block, so each is first replaced by a copy.
    pub fn retain_arguments(&self) {
        let mut copies = Vec::new();
        for (index, argument) in self.signature.types.arguments.iter().enumerate() {
            let mut block: Id = None;
            if argument.ty.kind == Kind::Block && index != 1 {
                // SAFETY: the argument is a block, and so is its copy.
                unsafe {
                    self.send::<()>(c"getArgument:atIndex:", (&raw mut block, index));
                    if let Ok(Some(copy)) = heap_copy(block) {
                        self.send::<()>(c"setArgument:atIndex:", (&copy.get(), index));
                        copies.push(copy);
                    }
                }
            }
        }
        // SAFETY: the method takes and returns nothing.
        unsafe { self.send(c"retainArguments", ()) }
    }

    /// Makes the call from an invocation of the runtime's with the same values, and keeps its result.
    fn through_own(&self, call: impl FnOnce(&Invocation) -> Result<()>) -> Result<()> {
        let (object, own) = Invocation::create(self.signature, Maker::Runtime)?;
        // SAFETY: the object keeps its state. The two have one signature, and `value` has room.
        unsafe {
            let own = own.as_ref();
            for slot in (0..self.signature.arguments.len()).map(Slot::Argument) {
                let mut value = self.room_for(slot)?;
                self.get(slot, value.as_ptr())?;
                own.set(slot, value.as_ptr())?;
            }
            call(own)?;
            let mut value = self.room_for(Slot::Result)?;
            own.get(Slot::Result, value.as_ptr())?;
            Invocation::let_go(object);
            self.set(Slot::Result, value.as_ptr())
        }
    }

    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    pub unsafe fn invoke(&self, engine: Engine) -> Result<()> {
        // SAFETY: the callee has this signature, and the arguments suit it.
        self.through_own(|own| unsafe { own.invoke(engine) })
    }

    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    pub unsafe fn invoke_with_target(&self, target: Id) -> Result<()> {
        // SAFETY: the callee has this signature, and the arguments suit it.
        self.through_own(|own| unsafe { own.invoke_with_target(target) })?;
        self.set_target(target)
    }

    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    pub unsafe fn invoke_super(&self, class: Class) -> Result<()> {
        // SAFETY: the callee has this signature, and the arguments suit it.
        self.through_own(|own| unsafe { own.invoke_super(class) })
    }

    /// # Safety
    /// The signature must be that of the callee, and the arguments must be valid for it.
    pub unsafe fn call(&self, imp: Imp, engine: Engine) -> Result<()> {
        // SAFETY: the callee has this signature, and the arguments suit it.
        self.through_own(|own| unsafe { own.call(imp, engine) })
    }
}

/// Nothing for nil, and for a block that is not copied to the heap.
fn heap_copy(object: Id) -> Result<Option<Strong>> {
    let Some(block) = object.and_then(Block::of) else { return Ok(None) };
    let copy = block.copy()?;
    // SAFETY: the copy brings a reference.
    Ok(copy.get().has(BLOCK_ON_HEAP).then(|| unsafe { Strong::adopt(copy.into_raw()) }))
}
