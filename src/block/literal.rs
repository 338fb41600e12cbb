//! Blocks. A heap copy has an object's header, so it is counted, weakly referenced and given
//! associations like any other object.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::class::{_NSConcreteGlobalBlock, _NSConcreteStackBlock, heap_class};
use crate::abi::*;
use crate::memory::{self, birth, death};
use crate::sys::{Result, refuse};

/// The flags in which other blocks runtimes count the references to a copy. Ours have none there.
const RIVAL_COUNT: u32 = 0xffff;

/// What one reference adds to that count.
static RIVAL_STEP: AtomicU32 = AtomicU32::new(1);

/// Says how the runtime that objrt replaces has counted the copies that it has already made.
pub fn expect_rival_copies(step: u32) {
    RIVAL_STEP.store(step, Relaxed);
}

/// A literal that a program lays out by hand may leave its class pointer null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Block(Object);

impl Block {
    /// # Safety
    /// `object` must be a block.
    pub(crate) unsafe fn new(object: Object) -> Block {
        Block(object)
    }

    /// The object, if its class is one of those of blocks.
    pub(crate) fn of(object: Object) -> Option<Block> {
        object.class().inherits_from(heap_class().superclass()?).then_some(Block(object))
    }

    /// For calls that take a block as an `id`, where a compiler lets any object through.
    #[inline]
    pub(crate) fn checked(self) -> Result<Block> {
        let isa = self.0.isa().load(Acquire);
        // If a rival library defines these symbols, a literal's class pointer leads to no class.
        let is_literal = isa.is_null()
            || isa == (&raw mut _NSConcreteStackBlock).cast()
            || isa == (&raw mut _NSConcreteGlobalBlock).cast();
        if is_literal || isa == heap_class().as_ptr() || Block::of(self.0).is_some() {
            return Ok(self);
        }
        refuse!("<{}: {:p}> is not a block", self.0.class(), { self.0 })
    }

    pub(crate) fn object(self) -> Object {
        self.0
    }

    fn literal(&self) -> &BlockLiteral {
        // SAFETY: a block starts with these fields.
        unsafe { &*self.0.as_ptr() }
    }

    pub(crate) fn has(self, flag: u32) -> bool {
        self.literal().flags & flag != 0
    }

    pub(crate) fn invoke(self) -> Imp {
        self.literal().invoke
    }

    fn after_descriptor(self) -> *const Helpers<BlockLiteral> {
        self.literal().descriptor.wrapping_add(1).cast()
    }

    fn helpers(&self) -> Option<&Helpers<BlockLiteral>> {
        // SAFETY: the flag says that they follow the descriptor.
        self.has(BLOCK_HAS_HELPERS).then(|| unsafe { &*self.after_descriptor() })
    }

    pub(crate) fn signature(self) -> Option<Text> {
        let field = self.after_descriptor().wrapping_add(self.has(BLOCK_HAS_HELPERS).into());
        // SAFETY: the flag says that it follows the helpers.
        if self.has(BLOCK_HAS_SIGNATURE) { unsafe { *field.cast() } } else { None }
    }

    pub(crate) fn is_dying(self) -> bool {
        self.has(BLOCK_ON_HEAP) && memory::root_is_dying(self.0)
    }

    /// Fails if the block is dying.
    pub(crate) fn try_retain(self) -> bool {
        !self.has(BLOCK_ON_HEAP) || memory::root_try_retain(self.0)
    }

    /// A reference to a block that outlives the stack.
    #[inline]
    pub(crate) fn copy(self) -> Result<OwnedBlock> {
        if self.has(BLOCK_ON_HEAP) {
            // With default counting the two calls do the same, and the first is shorter.
            _ = if self.counts_by_default() { memory::retain(self.0) } else { self.root_retain() };
        } else if !self.has(BLOCK_IS_GLOBAL) {
            return self.move_to_heap();
        }
        Ok(OwnedBlock(self))
    }

    #[inline]
    fn counts_by_default(self) -> bool {
        self.0.class().is(ClassFlags::DEFAULT_COUNTING)
    }

    #[cold]
    #[inline(never)]
    fn root_retain(self) -> Id {
        memory::root_retain(self.0)
    }

    #[inline(never)]
    fn move_to_heap(self) -> Result<OwnedBlock> {
        let class = heap_class();
        // Until its traits are known, the class's instances are counted the long way.
        class.traits();
        // SAFETY: every block has a descriptor.
        let size = unsafe { (*self.literal().descriptor).size }.max(size_of::<BlockLiteral>());
        // SAFETY: the size is at least that of a literal, and every byte is written below.
        let copy = unsafe { birth::allocate(class, size, |_| {}) }?;
        let (from, to) = (self.0.as_ptr::<BlockLiteral>(), copy.as_ptr::<BlockLiteral>());
        let flags = self.literal().flags & !RIVAL_COUNT | BLOCK_ON_HEAP;
        // SAFETY: both have `size` bytes, and the helper is made for them.
        unsafe {
            copy_literal(from.cast(), to.cast(), size);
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

    /// # Safety
    /// The caller must own a reference, which ends here.
    #[inline]
    pub(crate) unsafe fn release(self) {
        if self.literal().flags & (BLOCK_ON_HEAP | RIVAL_COUNT) != BLOCK_ON_HEAP {
            if self.has(BLOCK_ON_HEAP) {
                // SAFETY: the reference that ends is the caller's.
                unsafe { self.release_rival_copy() };
            }
            return;
        }
        // SAFETY: the reference that ends is the caller's. With default counting the two calls do
        // the same, and the first is shorter.
        unsafe {
            if self.counts_by_default() {
                memory::release(self.0)
            } else {
                memory::root_release(self.0)
            }
        }
    }

    /// Such a copy has no header. Its count in the side table begins at one, which stands for the
    /// last of the references in its flags.
    ///
    /// # Safety
    /// The caller must own a reference, which ends here.
    #[cold]
    #[inline(never)]
    unsafe fn release_rival_copy(self) {
        let step = RIVAL_STEP.load(Relaxed);
        let lower = |flags: u32| (flags & RIVAL_COUNT > step).then(|| flags - step);
        // SAFETY: the block is on the heap, and alive until the caller's reference ends.
        unsafe {
            let flags = AtomicU32::from_ptr(&raw mut (*self.0.as_ptr::<BlockLiteral>()).flags);
            if flags.fetch_update(AcqRel, Acquire, lower).is_err() {
                self.0.isa().store(heap_class().as_ptr(), Relaxed);
                memory::root_release(self.0);
            }
        }
    }

    /// The `dealloc` of a heap block.
    ///
    /// # Safety
    /// The block must not be used again.
    pub(crate) unsafe fn deallocate(self) {
        // SAFETY: the helper is made for this block, which is not used again.
        unsafe {
            if let Some(helpers) = self.helpers() {
                (helpers.dispose)(self.0.as_ptr());
            }
            death::dispose(self.0);
        }
    }
}

/// Most blocks capture a word or two, which take less time to copy than `memcpy` takes to call.
///
/// # Safety
/// Both must be valid for `size` bytes, and must not overlap.
#[inline]
unsafe fn copy_literal(from: *const u8, to: *mut u8, size: usize) {
    const ONE_WORD: usize = size_of::<BlockLiteral>() + size_of::<usize>();
    const TWO_WORDS: usize = ONE_WORD + size_of::<usize>();
    // SAFETY: `size` bytes are copied in each case.
    unsafe {
        match size {
            ONE_WORD => {
                to.cast::<MaybeUninit<[u8; ONE_WORD]>>().write(from.cast::<MaybeUninit<_>>().read())
            }
            TWO_WORDS => to
                .cast::<MaybeUninit<[u8; TWO_WORDS]>>()
                .write(from.cast::<MaybeUninit<_>>().read()),
            _ => to.copy_from_nonoverlapping(from, size),
        }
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
        // SAFETY: this owns a reference.
        unsafe { self.0.release() };
    }
}
