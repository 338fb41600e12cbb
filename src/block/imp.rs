//! IMPs that call a block with the receiver as its first argument.

use super::Block;
use crate::abi::{BLOCK_RETURNS_IN_MEMORY, Imp, Object, Text};
use crate::dispatch::returns_in_registers;
use crate::sys::{Result, refuse, trampoline};
use crate::{arch, encoding};

const STUBS: [Imp; 2] = [arch::block_stub, arch::block_stub_stret];

/// A block that a program lays out by hand may lack the flag, and say so only in its signature.
fn returns_in_memory(block: Block) -> bool {
    #[cold]
    fn by_plan(types: Text) -> Option<bool> {
        let (result, _) = encoding::parse_type(types.bytes()).ok()?;
        Some(arch::plan(&result, &[]).ok()?.returns_in_memory())
    }
    let unusual_types = || block.signature().filter(|&types| !returns_in_registers(types));
    block.has(BLOCK_RETURNS_IN_MEMORY) || unusual_types().and_then(by_plan) == Some(true)
}

pub fn create(block: Block) -> Result<Imp> {
    let copy = block.checked()?.copy()?;
    let stub = STUBS[usize::from(returns_in_memory(block))];
    let imp = trampoline::allocate(stub, copy.get().object().as_ptr::<u8>())?;
    copy.into_raw();
    Ok(imp)
}

#[inline]
fn as_block(imp: Imp, context: Option<*mut u8>) -> Result<Block> {
    // SAFETY: the context of a trampoline that leads to these stubs is a block.
    match context.and_then(|block| unsafe { Object::from_ptr(block).map(|b| Block::new(b)) }) {
        Some(block) => Ok(block),
        None => refuse!("IMP {:p} was not made from a block", { imp }),
    }
}

/// Like `block_of`, for a caller that asks about many IMPs and does not use the block.
pub fn address_of_block(imp: Imp) -> Option<usize> {
    trampoline::context::<u8>(imp, &STUBS).map(|block| block.expose_provenance())
}

pub fn block_of(imp: Imp) -> Result<Block> {
    as_block(imp, trampoline::context(imp, &STUBS))
}

/// # Safety
/// No call of the IMP may be running, and no result of [`block_of`] may be used again.
pub unsafe fn remove(imp: Imp) -> Result<()> {
    // SAFETY: the trampoline owned this reference.
    as_block(imp, trampoline::free(imp, &STUBS)).map(|block| unsafe { block.release() })
}
