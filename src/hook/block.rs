//! Blocks as handlers. A block takes nothing, the info, or the info and the method's first arguments.

use std::ptr;

use super::Call;
use super::info::InfoInUse;
use super::rules::{Code, Refusal, reject};
use crate::arch::{self, Frame, Scratch};
use crate::block::{Block, OwnedBlock};
use crate::encoding::Kind;
use crate::invocation::Signature;

pub struct BlockHandler {
    block: OwnedBlock,
    signature: &'static Signature,
    /// The method's, when the hook was installed.
    checked: &'static Signature,
}

/// The block and the info take the places of `self` and `_cmd`, so the indices of the rest agree.
fn is_prefix(block: &Signature, method: &Signature) -> bool {
    let (ours, theirs) = (&block.types.arguments, &method.types.arguments);
    let takes_info =
        ours.get(1).is_none_or(|info| matches!(info.ty.kind, Kind::Object | Kind::Pointer));
    block.leading_words > 0
        && takes_info
        && ours.len() <= theirs.len()
        && ours.iter().zip(theirs).skip(2).all(|(ours, theirs)| ours.ty.same_layout(&theirs.ty))
}

impl BlockHandler {
    pub fn new(block: Block, method: &'static Signature) -> Result<BlockHandler, Refusal> {
        let Some(types) = block.signature() else {
            reject!(MissingBlockSignature, "the block carries no signature");
        };
        let signature =
            Signature::intern(types).map_err(|e| Code::IncompatibleBlockSignature.because(e))?;
        if !is_prefix(signature, method) {
            reject!(
                IncompatibleBlockSignature,
                "a block of type {types} does not suit a method of type {}",
                method.text()
            );
        }
        Ok(BlockHandler {
            block: block.copy().map_err(|e| Code::InvalidArgument.because(e))?,
            signature,
            checked: method,
        })
    }

    /// The block and the info count, in place of `self` and `_cmd`.
    pub fn argument_count(&self) -> usize {
        self.signature.arguments.len()
    }

    /// An override may have other types than those that were checked.
    #[inline]
    pub fn suits(&self, method: &Signature) -> bool {
        ptr::eq(method, self.checked) || is_prefix(self.signature, method)
    }

    #[inline(always)]
    pub fn run(&self, call: &Call) {
        let (ours, theirs, block) = (self.signature, call.signature(), self.block.get());
        let info = InfoInUse::new(call);

        if !(ours.is_register_only && ours.returns_integers)
            || theirs.returning.receiver_register() != 0
        {
            return self.run_rearranged(call, info);
        }
        // The block's arguments travel just as the method's do.
        let mut frame = Frame::outgoing(ptr::null_mut());
        frame.copy_argument_registers(call.frame());
        frame.set_register(0, block.object().address());
        frame.set_register(1, info.object().address());
        // SAFETY: the frame now holds a call of the block.
        unsafe { arch::call_for_integer(&mut frame, block.invoke()) };
    }

    #[inline(never)]
    fn run_rearranged(&self, call: &Call, info: InfoInUse) {
        let (plan, block) = (&self.signature.plan, self.block.get());
        let mut memory = Scratch::new(Frame::memory_size(plan));
        // SAFETY: the places are the block's own, and have the layouts of the method's.
        unsafe {
            let mut frame = Frame::in_memory(plan, memory.as_ptr());
            for (place, word) in plan.arguments.iter().zip([block.object(), info.object()]) {
                frame.write(place, ptr::from_ref(&word).cast());
            }
            for (ours, theirs) in
                plan.arguments.iter().zip(&call.signature().plan.arguments).skip(2)
            {
                frame.transfer(ours, call.frame(), theirs);
            }
            Frame::call(&mut frame, plan, block.invoke());
        }
    }
}
