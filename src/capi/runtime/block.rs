//! Blocks as methods.

use crate::block::imp;
use crate::capi::convert::*;
use crate::capi::*;

/// An IMP that calls a copy of the block with `self` and the method's arguments, but no `_cmd`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn imp_implementationWithBlock(block: BlockId) -> IMP {
    answer(|| imp::create(given(block, "block")?).map(Some))
}

/// The block behind an IMP from `imp_implementationWithBlock`, or nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn imp_getBlock(anImp: IMP) -> id {
    answer(|| Ok(Some(imp::block_of(given(anImp, "IMP")?)?.object())))
}

/// Releases the block behind an IMP from `imp_implementationWithBlock`. The IMP must not be called
/// again.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn imp_removeBlock(anImp: IMP) -> BOOL {
    // SAFETY: the C caller has finished with the IMP and its block.
    succeeds(|| unsafe { imp::remove(given(anImp, "IMP")?) })
}
