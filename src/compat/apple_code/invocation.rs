//! Base's signatures and invocations, given what they lack of Apple's: the encodings that a block or
//! a protocol carries, a block as the target, a `selector` that can be compared by address, and a
//! result of zero for a forwarded message that is given none.

use std::ffi::{CString, c_void};

use smallvec::{SmallVec, smallvec};

use super::original::Original;
use crate::abi::{Class, Id, Object, Sel, Text};
use crate::block::Block;
use crate::dispatch::send;
use crate::encoding;
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::invocation::{Engine, Invocation, Signature, Slot};
use crate::model::registry;
use crate::root::{Methods, methods};
use crate::selector::{Selector, canonical_address, known};
use crate::sys::{Result, refuse};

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
        match target.and_then(|target| Some((target, signature_for_block(this, target)?))) {
            // SAFETY: the program gave the invocation the block's signature, and valid arguments.
            Some((block, signature)) => unsafe { invoke_block(this, block, signature) }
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
        invocation.zip(signature).inspect(|&(it, signature)| zero_result(it, signature));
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
fn signature_for_block(invocation: Object, target: Object) -> Option<&'static Signature> {
    Block::of(target)?;
    // SAFETY: `methodSignature` returns an object, and `methodType` its encoding.
    let types = unsafe {
        let signature = send::<Id>(invocation, Selector::named(c"methodSignature"), ())?;
        send::<Option<Text>>(signature, Selector::named(c"methodType"), ())?
    };
    Signature::intern(types).ok().filter(|signature| signature.is_for_block)
}

/// Copies the values to an invocation of the runtime's own, which can call a block.
///
/// # Safety
/// The signature must be that of both the block and the invocation, whose arguments must be valid.
unsafe fn invoke_block(
    invocation: Object,
    block: Object,
    signature: &'static Signature,
) -> Result<()> {
    // Base keeps the argument at that index as a selector.
    if signature.arguments.get(1).is_some_and(|first| first.size > size_of::<Sel>()) {
        refuse!("NSInvocation has no room for the first argument of {}", signature.text());
    }
    let fields = signature.arguments.iter().chain([&signature.result]);
    let mut buffer =
        vec![0u128; fields.map(|it| it.size / size_of::<u128>()).fold(0, usize::max) + 1];
    let (value, object) = (buffer.as_mut_ptr().cast::<u8>(), Invocation::create(signature)?);
    // SAFETY: the buffer has room for any of the values, and both invocations have this signature.
    unsafe {
        let own = Invocation::of_unchecked(object.get());
        own.set_target(Some(block))?;
        for index in 1..signature.arguments.len() {
            send::<()>(invocation, Selector::named(c"getArgument:atIndex:"), (value, index));
            own.set(Slot::Argument(index), value)?;
        }
        own.invoke(Engine::Best)?;
        own.get(Slot::Result, value)?;
        send::<()>(invocation, known::SET_RETURN_VALUE, (value,));
    }
    Ok(())
}
