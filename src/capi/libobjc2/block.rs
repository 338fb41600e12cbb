//! Blocks.

use std::ffi::c_char;

use crate::block::Block;
use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::libobjc2::blocks;

/// Whether the block is on the heap, and its last reference has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_isDeallocating(block: BlockPointer) -> bool {
    block.is_some_and(Block::is_dying)
}

/// Adds a reference to a block on the heap, unless it is being deallocated. True for any other.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_tryRetain(block: BlockPointer) -> bool {
    block.is_some_and(Block::try_retain)
}

/// The encoding of the block's type, whose first argument is the block itself; or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn block_getType_np(block: BlockPointer) -> CText {
    block?.signature()
}

/// The encoding of the method that `imp_implementationWithBlock` would make of the block; NULL unless
/// its first parameter is an object. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn block_copyIMPTypeEncoding_np(block: BlockId) -> *mut c_char {
    copy_text(block.and_then(blocks::method_types).as_deref())
}

/// Makes blocks inherit from `superclass`, through a class named `_NSBlock`, and makes `retain` copy
/// a block that is on the stack. Only the first call does so, and returns YES.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_create_block_classes_as_subclasses_of(
    superclass: Class,
) -> BOOL {
    succeeds(|| blocks::move_under(given(superclass, "superclass")?))
}
