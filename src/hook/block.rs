//! Blocks as handlers. A block takes nothing, the info, or the info and the method's first arguments.

use std::{iter, ptr};

use super::Call;
use super::conversion::Conversion;
use super::info::InfoInUse;
use super::rules::{Code, Refusal, reject};
use crate::arch::{self, Frame, Scratch};
use crate::block::{Block, OwnedBlock};
use crate::encoding::{Kind, Type};
use crate::invocation::Signature;
use crate::sys::{Lock, OnceBox, report};

pub struct BlockHandler {
    block: OwnedBlock,
    signature: &'static Signature,
    /// The method's, when the hook was installed.
    checked: &'static Signature,
    /// The signatures of the overrides that the block has been skipped for.
    reported: OnceBox<Lock<Vec<&'static Signature>>>,
}

/// The block and the info take the places of `self` and `_cmd`, so the indices of the rest agree.
fn is_prefix(block: &Signature, method: &Signature, fits: impl Fn(&Type, &Type) -> bool) -> bool {
    let (ours, theirs) = (&block.types.arguments, &method.types.arguments);
    let takes_info =
        ours.get(1).is_none_or(|info| matches!(info.ty.kind, Kind::Object | Kind::Pointer));
    block.leading_words > 0
        && takes_info
        && ours.len() <= theirs.len()
        && ours.iter().zip(theirs).skip(2).all(|(ours, theirs)| fits(&ours.ty, &theirs.ty))
}

impl BlockHandler {
    pub fn new(block: Block, method: &'static Signature) -> Result<BlockHandler, Refusal> {
        let Some(types) = block.signature() else {
            reject!(MissingBlockSignature, "the block carries no signature");
        };
        let signature =
            Signature::intern(types).map_err(|e| Code::IncompatibleBlockSignature.because(e))?;
        if !is_prefix(signature, method, Type::same_layout) {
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
            reported: OnceBox::new(),
        })
    }

    /// The block and the info count, in place of `self` and `_cmd`.
    pub fn argument_count(&self) -> usize {
        self.signature.arguments.len()
    }

    /// An override may have other types than those that were checked. If the block cannot be given
    /// its arguments, this says so once on stderr.
    #[inline]
    pub fn suits(&self, call: &Call) -> bool {
        ptr::eq(call.signature(), self.checked) || self.suits_override(call)
    }

    #[inline(never)]
    fn suits_override(&self, call: &Call) -> bool {
        let method = call.signature();
        let fits = |ours: &Type, theirs: &Type| {
            Conversion::between(theirs, ours).is_some() || ours.same_layout(theirs)
        };
        if is_prefix(self.signature, method, fits) {
            return true;
        }
        let mut reported = self.reported.get_or_init(Box::default).lock();
        if !reported.iter().any(|&it| ptr::eq(it, method)) {
            reported.push(method);
            drop(reported);
            let name = call.method_class().zip(call.selector());
            let name = name.map(|(class, name)| class.describe(name.canonical()));
            report(format_args!(
                "a hook is skipped for {}: its block, of type {}, cannot take the arguments of {}",
                name.as_deref().unwrap_or("a forwarded message"),
                self.signature.text(),
                method.text()
            ));
        }
        false
    }

    /// For each argument after the info, how an override's value becomes the block's.
    fn conversions(&self, method: &Signature) -> impl Iterator<Item = Option<Conversion>> {
        let pairs = iter::zip(&self.signature.types.arguments, &method.types.arguments);
        pairs.skip(2).map(|(ours, theirs)| Conversion::between(&theirs.ty, &ours.ty))
    }

    #[inline(always)]
    pub fn run(&self, call: &Call) {
        let (ours, theirs, block) = (self.signature, call.signature(), self.block.get());
        let info = InfoInUse::new(call);

        if !(ours.is_register_only && ours.returns_integers)
            || theirs.returning.receiver_register() != 0
            || !ptr::eq(theirs, self.checked) && self.conversions(theirs).any(|it| it.is_some())
        {
            return self.run_rearranged(call, info);
        }
        // The block's arguments travel just as the method's do.
        let mut frame = Frame::outgoing(ptr::null_mut());
        // SAFETY: the borrow ends with the statement.
        frame.copy_argument_registers(unsafe { call.frame() });
        frame.set_register(0, block.object().address());
        frame.set_register(1, info.object().address());
        // SAFETY: the frame now holds a call of the block.
        unsafe { arch::call_for_integer(&mut frame, block.invoke()) };
    }

    #[inline(never)]
    fn run_rearranged(&self, call: &Call, info: InfoInUse) {
        let (plan, block) = (&self.signature.plan, self.block.get());
        let mut memory = Scratch::new(Frame::memory_size(plan));
        // SAFETY: the places are the block's own, and have the layouts of the method's, or are
        // numbers of at most a word.
        unsafe {
            let mut frame = Frame::in_memory(plan, memory.as_ptr());
            for (place, word) in plan.arguments.iter().zip([block.object(), info.object()]) {
                frame.write(place, ptr::from_ref(&word).cast());
            }
            let places = plan.arguments.iter().zip(&call.signature().plan.arguments).skip(2);
            for ((ours, theirs), conversion) in places.zip(self.conversions(call.signature())) {
                if let Some(conversion) = conversion {
                    let mut value = [0; 8];
                    call.frame().read(theirs, value.as_mut_ptr());
                    frame.write(ours, conversion.apply(value).as_ptr());
                } else {
                    frame.transfer(ours, call.frame(), theirs);
                }
            }
            Frame::call(&mut frame, plan, block.invoke());
        }
    }
}
