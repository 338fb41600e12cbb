//! Blocks as handlers. A block takes nothing, the info, or the info and the method's first arguments.

use std::ptr;

use super::Call;
use super::info::Loan;
use super::rules::{Code, Refusal, reject};
use crate::arch::{self, Scratch};
use crate::block::{Block, OwnedBlock};
use crate::encoding::Kind;
use crate::invocation::Signature;
use crate::sys::fatal;

pub struct BlockHandler {
    block: OwnedBlock,
    signature: &'static Signature,
}

/// The block and the info take the places of `self` and `_cmd`, so the indices of the rest agree.
fn is_prefix(block: &Signature, method: &Signature) -> bool {
    let (ours, theirs) = (&block.types.arguments, &method.types.arguments);
    let takes_info =
        ours.get(1).is_none_or(|info| matches!(info.ty.kind, Kind::Object | Kind::Pointer));
    block.is_word(0)
        && takes_info
        && ours.len() <= theirs.len()
        && ours.iter().zip(theirs).skip(2).all(|(ours, theirs)| ours.ty.same_layout(&theirs.ty))
}

impl BlockHandler {
    pub fn new(block: Block, method: &Signature) -> Result<BlockHandler, Refusal> {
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
        })
    }

    /// An override that was added after the hook may have other types than those `checked`.
    #[inline]
    pub fn suits(&self, method: &Signature, checked: &Signature) -> bool {
        ptr::eq(method, checked) || is_prefix(self.signature, method)
    }

    #[inline]
    pub fn run(&self, call: &Call) {
        let (signature, block) = (self.signature, self.block.get());
        let loan = Loan::new(call).unwrap_or_else(|error| fatal(error));
        let leading = [block.object(), loan.object()];
        let mut values = Scratch::new(signature.values_size);
        let values = values.as_ptr();
        let argument = |index: usize| match leading.get(index) {
            Some(word) => ptr::from_ref(word).cast(),
            // SAFETY: the block's argument has the layout of the method's, and room in `values`.
            None => unsafe {
                let value = values.add(signature.arguments[index].offset);
                call.frame().read(&call.signature().plan.arguments[index], value);
                value.cast_const()
            },
        };
        // SAFETY: the plan is the block's own, and the result has room at the start of `values`.
        unsafe { arch::call_with_values(&signature.plan, block.invoke(), argument, values) };
    }
}
