//! Blocks. A heap copy has an object's header, so it is counted, weakly referenced and given
//! associations like any other object.

use std::mem::ManuallyDrop;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use crate::abi::*;
use crate::memory::{self, instance};
use crate::seam;
use crate::sys::{Result, refuse};

/// GNUstep Base comes first in the link order. So a block's helpers call its half of a blocks
/// runtime, which loses the values of `__block` variables.
pub static IS_SHADOWED: AtomicBool = AtomicBool::new(false);

/// A hand-laid literal may leave its class pointer null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Block(Object);

impl Block {
    /// # Safety
    /// `object` must be a block.
    pub unsafe fn new(object: Object) -> Block {
        Block(object)
    }

    /// For calls that take a block as an `id`, where a compiler lets any object through.
    pub fn checked(self) -> Result<Block> {
        let isa = self.0.isa().load(Acquire);
        // Under GNUstep Base, a literal's class pointer may lead to no class.
        let is_literal = isa.is_null()
            || isa == (&raw mut seam::_NSConcreteStackBlock).cast()
            || isa == (&raw mut seam::_NSConcreteGlobalBlock).cast();
        let is_block_class = |base| self.0.class().inherits_from(base);
        if is_literal || seam::heap_block_class().superclass().is_some_and(is_block_class) {
            return Ok(self);
        }
        refuse!("<{}: {:p}> is not a block", self.0.class(), self.0)
    }

    pub fn object(self) -> Object {
        self.0
    }

    fn literal<'a>(self) -> &'a BlockLiteral {
        // SAFETY: a block starts with these fields.
        unsafe { &*self.0.as_ptr() }
    }

    pub fn has(self, flag: u32) -> bool {
        self.literal().flags & flag != 0
    }

    pub fn invoke(self) -> Imp {
        self.literal().invoke
    }

    fn after_descriptor(self) -> *const Helpers<BlockLiteral> {
        self.literal().descriptor.wrapping_add(1).cast()
    }

    fn helpers<'a>(self) -> Option<&'a Helpers<BlockLiteral>> {
        // SAFETY: the flag says that they follow the descriptor.
        self.has(BLOCK_HAS_HELPERS).then(|| unsafe { &*self.after_descriptor() })
    }

    pub fn signature(self) -> Option<Text> {
        let field = self.after_descriptor().wrapping_add(self.has(BLOCK_HAS_HELPERS).into());
        // SAFETY: the flag says that it follows the helpers.
        if self.has(BLOCK_HAS_SIGNATURE) { unsafe { *field.cast() } } else { None }
    }

    /// A reference to a block that outlives the stack.
    #[inline]
    pub fn copy(self) -> Result<OwnedBlock> {
        if self.has(BLOCK_ON_HEAP) {
            memory::root_retain(self.0);
        } else if !self.has(BLOCK_IS_GLOBAL) {
            return self.move_to_heap();
        }
        Ok(OwnedBlock(self))
    }

    fn move_to_heap(self) -> Result<OwnedBlock> {
        if IS_SHADOWED.load(Relaxed) && self.has(BLOCK_HAS_HELPERS) {
            refuse!("GNUstep Base would copy what this block captures: link objrt before it");
        }
        let class = seam::heap_block_class();
        // SAFETY: every block has a descriptor.
        let size = unsafe { (*self.literal().descriptor).size }.max(size_of::<BlockLiteral>());
        let copy = instance::allocate_unzeroed(class, size)?;
        let (from, to) = (self.0.as_ptr::<BlockLiteral>(), copy.as_ptr::<BlockLiteral>());
        let flags = self.literal().flags | BLOCK_ON_HEAP;
        // SAFETY: both have `size` bytes, and the helper is made for them.
        unsafe {
            to.cast::<u8>().copy_from_nonoverlapping(from.cast(), size);
            (*to).isa = class.as_ptr();
            // If the helper throws, the copy is freed with nothing in it to dispose of.
            (*to).flags = flags & !BLOCK_HAS_HELPERS;
            let owned = OwnedBlock(Block(copy));
            if let Some(helpers) = self.helpers() {
                (helpers.copy)(to, from);
            }
            (*to).flags = flags;
            Ok(owned)
        }
    }

    #[inline]
    pub fn release(self) {
        if self.has(BLOCK_ON_HEAP) {
            memory::root_release(self.0);
        }
    }

    /// The `dealloc` of a heap block.
    pub fn deallocate(self) {
        if let Some(helpers) = self.helpers() {
            // SAFETY: the helper is made for this block.
            unsafe { (helpers.dispose)(self.0.as_ptr()) };
        }
        instance::dispose(self.0);
    }
}

pub struct OwnedBlock(Block);

impl OwnedBlock {
    pub fn get(&self) -> Block {
        self.0
    }

    /// Hands the reference to the caller.
    pub fn into_raw(self) -> Object {
        ManuallyDrop::new(self).0.0
    }
}

impl Drop for OwnedBlock {
    fn drop(&mut self) {
        self.0.release();
    }
}
