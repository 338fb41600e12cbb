//! Base's signatures and invocations, given what they lack of Apple's: the encodings that a block or
//! a protocol carries, a block as the target, a `selector` that can be compared by address, and a
//! result of zero for a forwarded message that is given none.

use std::ffi::{CString, c_void};

use smallvec::{SmallVec, smallvec};

use crate::abi::{Class, Id, Object, Text};
use crate::block::Block;
use crate::compat::base_invocation::Plain;
use crate::compat::original::Original;
use crate::dispatch::send;
use crate::encoding;
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::model::registry;
use crate::root::{Methods, methods};
use crate::selector::{canonical_address, known};

/// The IMPs that `ADAPTERS` took the place of, in its order.
static ORIGINALS: [Original; 4] = [const { Original::new() }; _];

static ADAPTERS: Methods = methods! {
    fn c"signatureWithObjCTypes:"(class, types: Option<Text>) -> Id {
        let annotated = types.filter(|it| it.bytes().iter().any(|byte| b"\"<".contains(byte)));
        let plain = annotated.and_then(|it| CString::new(encoding::plain_method_types(it.bytes())).ok());
        // SAFETY: the method takes a C string, which it copies, and returns an object.
        unsafe { ORIGINALS[0].call(class, (plain.as_deref().map(|it| Text::borrow(it)).or(types),)) }
    }
    fn c"selector"(this) -> usize {
        // SAFETY: the method returns a word, which for a block is its first argument.
        canonical_address(unsafe { ORIGINALS[1].call(this, ()) })
    }
    fn c"invokeWithTarget:"(this, target: Id) {
        match block_call(&this, target) {
            // SAFETY: the program gave the invocation the block's signature, and valid arguments.
            Some((plain, block)) => unsafe { plain.invoke_block(block) }
                .unwrap_or_else(|reason| raise(INVALID_ARGUMENT, reason)),
            // SAFETY: the method takes an object and returns nothing.
            None => unsafe { ORIGINALS[2].call(this, (target,)) },
        }
    }
    fn c"initWithCallback:values:frame:signature:"(
        this, cif: *mut c_void, values: *mut c_void, frame: *mut c_void, signature: Id
    ) -> Id {
        // SAFETY: the method takes these arguments and returns an object.
        let invocation: Id = unsafe { ORIGINALS[3].call(this, (cif, values, frame, signature)) };
        if let (Some(invocation), Some(signature)) = (invocation, signature) {
            zero_result(invocation, signature);
        }
        invocation
    }
};

/// If `forwardInvocation:` sets no result, Base returns whatever was on the stack.
fn zero_result(invocation: Object, signature: Object) {
    // SAFETY: `methodReturnLength` returns the number of bytes that `setReturnValue:` reads.
    unsafe {
        let size = send::<usize>(signature, known::METHOD_RETURN_LENGTH, ());
        let zeros: SmallVec<[usize; 8]> = smallvec![0; size.div_ceil(size_of::<usize>())];
        send::<()>(invocation, known::SET_RETURN_VALUE, (zeros.as_ptr(),));
    }
}

pub fn adapt(invocations: Class) {
    let signatures = registry::find(Text::new(c"NSMethodSignature")).map(Class::metaclass);
    let classes = [signatures, Some(invocations), Some(invocations), Some(invocations)];
    for ((class, adapter), original) in classes.into_iter().zip(ADAPTERS).zip(&ORIGINALS) {
        original.replace(class, adapter);
    }
}

/// Nothing if the invocation is a message, as one to a block may be too.
fn block_call(invocation: &Object, target: Id) -> Option<(Plain<'_>, Object)> {
    let block = Block::of(target?)?.object();
    let plain = Plain::from_object(invocation).ok()?;
    plain.signature.is_for_block.then_some((plain, block))
}
