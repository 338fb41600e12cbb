//! `invocation.h`: `NSMethodSignature` and `NSInvocation` objects, from C.

use std::ffi::{c_uint, c_void};

use super::convert::*;
use super::*;
use crate::compat::base_invocation::Plain;
use crate::invocation::{Engine, Invocation, Maker, Signature, Slot, implement_with_handler};
use crate::sys::Result;

fn parsed(signature: id) -> Result<&'static Signature> {
    Ok(Signature::read(given(signature, "signature")?)?.0)
}

/// Evaluates `$work` with the state of an invocation, whether the runtime or Base made it.
macro_rules! with {
    ($invocation:ident, |$it:ident| $work:expr) => {{
        let object = given($invocation.as_ref(), "invocation")?;
        match Invocation::find(object) {
            Some($it) => $work,
            None => {
                let $it = &Plain::from_object(object)?;
                $work
            }
        }
    }};
}

/// The `NSMethodSignature` of an encoding, or nil for a bad one. It lives for ever.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_signatureWithTypes(types: CText) -> id {
    answer(|| Signature::intern(given(types, "type encoding")?)?.object().map(Some))
}

/// The signature of a block, whose argument 0 is the block. An invocation of it has the block as
/// its target, and no selector.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_signatureOfBlock(block: BlockId) -> id {
    answer(|| {
        let types = given(block, "block")?.checked()?.signature();
        Signature::intern(given(types, "block's signature")?)?.object().map(Some)
    })
}

/// How many arguments there are, counting `self` and `_cmd`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_signatureGetArgumentCount(signature: id) -> c_uint {
    answer(|| Ok(parsed(signature)?.arguments.len() as c_uint))
}

/// The encoding of an argument, or NULL if there is no such argument.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_signatureGetArgumentType(
    signature: id,
    index: c_uint,
) -> CText {
    answer(|| Ok(Some(Text::new(&parsed(signature)?.argument(index as usize)?.encoding))))
}

/// The encoding of the result.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_signatureGetReturnType(signature: id) -> CText {
    answer(|| Ok(Some(Text::new(&parsed(signature)?.result.encoding))))
}

/// The size of the result.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_signatureGetReturnLength(signature: id) -> usize {
    answer(|| Ok(parsed(signature)?.result.size))
}

/// The sum of the arguments' sizes, each rounded up to a word.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_signatureGetFrameLength(signature: id) -> usize {
    answer(|| Ok(parsed(signature)?.frame_length()))
}

/// A new `NSInvocation` whose values are all zero: a Foundation's, if the signature is. Release it
/// with `objc_release`.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationCreate(signature: id) -> id {
    answer(|| {
        let (signature, maker) = Signature::read(given(signature, "signature")?)?;
        Ok(Some(Invocation::create(signature, maker)?.0.into_raw()))
    })
}

/// The invocation's signature.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationGetSignature(invocation: id) -> id {
    answer(|| {
        let maker = Maker::of(given(invocation, "invocation")?);
        with!(invocation, |it| it.signature.object_by(maker).map(Some))
    })
}

/// The invocation's target, which is argument 0.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationGetTarget(invocation: id) -> id {
    answer(|| with!(invocation, |it| Ok(it.target())))
}

/// Sets the invocation's target, which is argument 0.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationSetTarget(invocation: id, target: id) -> BOOL {
    succeeds(|| with!(invocation, |it| it.set_target(target)))
}

/// The invocation's selector, which is argument 1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationGetSelector(invocation: id) -> SEL {
    answer(|| with!(invocation, |it| Ok(it.selector().map(|sel| sel.canonical().into()))))
}

/// Sets the invocation's selector, which is argument 1.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationSetSelector(invocation: id, sel: SEL) -> BOOL {
    succeeds(|| with!(invocation, |it| it.set_selector(sel)))
}

/// Copies an argument out: exactly as many bytes as its type has.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationGetArgument(
    invocation: id,
    index: c_uint,
    value: *mut c_void,
) -> BOOL {
    // SAFETY: the C caller's buffer has room for the argument's type.
    succeeds(|| unsafe {
        with!(invocation, |it| it.get(Slot::Argument(index as usize), value.cast()))
    })
}

/// Copies an argument in.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationSetArgument(
    invocation: id,
    index: c_uint,
    value: *const c_void,
) -> BOOL {
    // SAFETY: the C caller's buffer holds a value of the argument's type.
    succeeds(|| unsafe {
        with!(invocation, |it| it.set(Slot::Argument(index as usize), value.cast()))
    })
}

/// Copies the result out. It is zero until it is set or the invocation has run.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationGetReturnValue(
    invocation: id,
    value: *mut c_void,
) -> BOOL {
    // SAFETY: the C caller's buffer has room for the result's type.
    succeeds(|| unsafe { with!(invocation, |it| it.get(Slot::Result, value.cast())) })
}

/// Copies the result in.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationSetReturnValue(
    invocation: id,
    value: *const c_void,
) -> BOOL {
    // SAFETY: the C caller's buffer holds a value of the result's type.
    succeeds(|| unsafe { with!(invocation, |it| it.set(Slot::Result, value.cast())) })
}

/// Makes the invocation own its target, its objects, and copies of its blocks and C strings, now
/// and as they are set.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationRetainArguments(invocation: id) -> BOOL {
    succeeds(|| {
        with!(invocation, |it| it.retain_arguments());
        Ok(())
    })
}

/// Whether `objrt_invocationRetainArguments` has made the invocation own its arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationArgumentsRetained(invocation: id) -> BOOL {
    answer(|| with!(invocation, |it| Ok(it.retains_arguments().into())))
}

/// Sends the message, and keeps its result. Returns NO if there is no target or no selector.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationInvoke(invocation: id) -> BOOL {
    // SAFETY: the C caller gave the invocation the callee's signature, and valid arguments.
    succeeds(|| unsafe { with!(invocation, |it| it.invoke(Engine::Best)) })
}

/// Sets the target, and sends the message.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationInvokeWithTarget(
    invocation: id,
    target: id,
) -> BOOL {
    // SAFETY: the C caller gave the invocation the callee's signature, and valid arguments.
    succeeds(|| unsafe { with!(invocation, |it| it.invoke_with_target(target)) })
}

/// Sends the message as `super` does, with the search starting at `superclass`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationInvokeSuper(
    invocation: id,
    superclass: Class,
) -> BOOL {
    // SAFETY: the C caller gave the invocation the callee's signature, and valid arguments.
    succeeds(|| unsafe {
        with!(invocation, |it| it.invoke_super(given(superclass, "superclass")?))
    })
}

/// Calls an IMP with the invocation's arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationInvokeUsingIMP(invocation: id, imp: IMP) -> BOOL {
    // SAFETY: the C caller gave the invocation the callee's signature, and valid arguments.
    succeeds(|| unsafe { with!(invocation, |it| it.call(given(imp, "IMP")?, Engine::Best)) })
}

/// Sends the message through libffi, to check one way of calling against the other. Returns NO for
/// the few signatures that libffi cannot describe.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationInvokeWithLibffi(invocation: id) -> BOOL {
    // SAFETY: the C caller gave the invocation the callee's signature, and valid arguments.
    succeeds(|| unsafe { with!(invocation, |it| it.invoke(Engine::Libffi)) })
}

/// Sends the message through the runtime's own register frame, whatever the signature.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_invocationInvokeWithRegisters(invocation: id) -> BOOL {
    // SAFETY: the C caller gave the invocation the callee's signature, and valid arguments.
    succeeds(|| unsafe { with!(invocation, |it| it.invoke(Engine::Registers)) })
}

/// An IMP, or a block's function, of the given types. It calls `handler` with an invocation that
/// holds its arguments, and returns the invocation's result, which is zero unless it was set. An
/// object in the result is not retained. The IMP lives for ever.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_implementationWithHandler(
    types: CText,
    handler: Option<unsafe extern "C-unwind" fn(invocation: id, context: *mut c_void)>,
    context: *mut c_void,
) -> IMP {
    answer(|| {
        let signature = Signature::intern(given(types, "type encoding")?)?;
        implement_with_handler(signature, given(handler, "handler")?, context).map(Some)
    })
}
