//! `blocks.h`: the blocks runtime.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::*;
use crate::block::{self, Block};
use crate::sys::OrRecord;

pub use crate::block::class::{
    _NSConcreteGlobalBlock, _NSConcreteMallocBlock, _NSConcreteStackBlock,
};

/// Copies a block to the heap, or adds a reference to one that is there.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_copy(block: BlockPointer) -> *mut c_void {
    block
        .and_then(|block| block.copy().or_record())
        .map_or(null_mut(), |copy| copy.into_raw().as_ptr())
}

/// Takes away a reference that `_Block_copy` gave.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_release(block: BlockPointer) {
    if let Some(block) = block {
        // SAFETY: the C caller gives up a reference.
        unsafe { block.release() };
    }
}

/// Whether the block carries the encoding of its type.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_has_signature(block: BlockPointer) -> bool {
    block.and_then(Block::signature).is_some()
}

/// The encoding of the block's type, whose first argument is the block itself; or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_signature(block: BlockPointer) -> CText {
    block?.signature()
}

/// For a block's copy helper: retains or copies a captured object (3), block (7) or `__block`
/// variable (8).
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_object_assign(
    destination: *mut c_void,
    object: *const c_void,
    flags: c_int,
) {
    // SAFETY: the flags say what the object is, and the destination is a field for it.
    unsafe {
        if let Some(field) = destination.cast::<*mut c_void>().as_mut() {
            *field = block::keep_capture(object.cast_mut(), flags);
        }
    }
}

/// For a block's dispose helper: releases what `_Block_object_assign` retained or copied.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_object_dispose(object: *const c_void, flags: c_int) {
    // SAFETY: the flags say what the object is.
    unsafe { block::drop_capture(object.cast_mut(), flags) }
}
