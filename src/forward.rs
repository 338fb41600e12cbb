//! What becomes of a message that has no method, once the resolver has declined: another target,
//! an invocation, and in the end `doesNotRecognizeSelector:`.

use crate::abi::{Id, Imp, Object, Sel};
use crate::arch::{Exit, Frame, Returning};
use crate::dispatch::{find_method, send, send_if_implemented};
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::foundation;
use crate::invocation::{Invocation, Maker, Signature, Slot};
use crate::memory::return_value;
use crate::selector::{Selector, known};
use crate::sys::{CallbackCell, Result, refusal};

pub type UnrecognizedHandler = unsafe extern "C-unwind" fn(Id, Option<Sel>);

/// The program's replacements for forwarding: for results in registers, and for those in memory.
static FORWARD_HANDLERS: [CallbackCell<Imp>; 2] = [const { CallbackCell::new() }; 2];
static UNRECOGNIZED_HANDLER: CallbackCell<UnrecognizedHandler> = CallbackCell::new();

pub fn set_forward_handlers(ordinary: Option<Imp>, in_memory: Option<Imp>) {
    FORWARD_HANDLERS[0].replace(ordinary);
    FORWARD_HANDLERS[1].replace(in_memory);
}

/// Gives the old handler back.
pub fn set_unrecognized_handler(new: Option<UnrecognizedHandler>) -> Option<UnrecognizedHandler> {
    UNRECOGNIZED_HANDLER.replace(new)
}

/// What `doesNotRecognizeSelector:` does. Returns only if the program has a handler.
pub fn unrecognized(receiver: Object, selector: Selector) {
    let class = receiver.class();
    let kind = if class.is_meta() { "class" } else { "instance" };
    let (name, hint) = (class.describe(selector), class.registration_hint());
    let reason = refusal!("{name}: unrecognized selector sent to {kind} {receiver:p}{hint}");
    let Some(handler) = UNRECOGNIZED_HANDLER.get() else { raise(INVALID_ARGUMENT, reason) };
    reason.record();
    // SAFETY: the program installed the handler as a function of this type.
    unsafe { handler(Some(receiver), Some(selector.into())) };
}

/// Tells the receiver that nothing handles `selector`.
pub fn give_up(receiver: Object, selector: Selector) {
    // SAFETY: `doesNotRecognizeSelector:` takes a selector and returns nothing.
    unsafe { send_if_implemented(receiver, known::DOES_NOT_RECOGNIZE, (selector,)) }
        .unwrap_or_else(|| unrecognized(receiver, selector))
}

/// To whom the Foundation would have a message sent again. That is the same receiver only if it has
/// just been given a method, so that the send cannot loop.
#[inline]
pub fn foundation_target(receiver: Object, name: Sel) -> Id {
    let target = foundation::current().forwarding.target(receiver, name)?;
    let has_real_method = || {
        let imp = find_method(receiver.class(), name.canonical()).map(|it| it.imp() as usize);
        let forwards = [Returning::Registers, Returning::Memory].map(|it| it.forward() as usize);
        imp.is_some_and(|imp| !forwards.contains(&imp))
    };
    (target != receiver || has_real_method()).then_some(target)
}

/// Where `_objc_msgForward` leads.
///
/// # Safety
/// `frame` must hold a send that returns as `returning` says.
pub unsafe extern "C-unwind" fn forward_message(
    frame: &mut Frame,
    _scratch_register: usize,
    returning: Returning,
) -> Exit {
    let first = returning.receiver_register();
    // SAFETY: a send has its receiver and its selector in these registers.
    let (receiver, name): (Id, Option<Sel>) =
        unsafe { (frame.register(first), frame.register(first + 1)) };
    let (Some(receiver), Some(name)) = (receiver, name) else {
        return frame.finish_with_zero(returning);
    };
    let handler = &FORWARD_HANDLERS[usize::from(returning == Returning::Memory)];
    if let Some(imp) = handler.get() {
        return Exit::jump(imp);
    }
    if let Some(target) = foundation_target(receiver, name) {
        frame.set_register(first, target.address());
        return Exit::jump(returning.send());
    }
    if let Some(imp) = foundation::current().forwarding.imp(receiver, name) {
        return Exit::jump(imp);
    }

    let selector = name.canonical();
    // SAFETY: the method takes a selector and returns an object.
    let target =
        unsafe { send_if_implemented::<Id>(receiver, known::FORWARDING_TARGET, (selector,)) };
    if let Some(target) = target.flatten().filter(|&target| target != receiver) {
        frame.set_register(first, target.address());
        return Exit::jump(returning.send());
    }
    let takes_invocations =
        |_: &Object| find_method(receiver.class(), known::FORWARD_INVOCATION).is_some();
    let signature = foundation::current().forwarding.signature(receiver, name);
    if let Some(signature) = signature.filter(takes_invocations) {
        // SAFETY: the frame holds a send to the receiver, which returns in that way.
        let outcome = unsafe { forward_invocation(frame, (receiver, name), signature, returning) };
        return outcome.unwrap_or_else(|error| {
            let message = receiver.class().describe(selector);
            raise(INVALID_ARGUMENT, refusal!("{message}: {error}"))
        });
    }

    give_up(receiver, selector);
    // SAFETY: a compiler's typed selector describes the call that it is used in.
    unsafe { return_zero(frame, name, returning) }
}

/// # Safety
/// `frame` must hold a send to `receiver` that returns as `returning` says.
#[inline(always)]
unsafe fn forward_invocation(
    frame: &mut Frame,
    (receiver, name): (Object, Sel),
    signature: Object,
    returning: Returning,
) -> Result<Exit> {
    let (signature, maker) = Signature::read(signature)?;
    let (object, invocation) = Invocation::create(signature.require_method()?, maker)?;
    // SAFETY: the state lives as long as the object, and is not used once that is let go.
    let invocation = unsafe { invocation.as_ref() };
    // A proxy that ignores messages may give one signature for them all. If that puts the result
    // elsewhere than the caller does, it says nothing of the real arguments or the real result.
    let arguments_fit = signature.returning.receiver_register() == returning.receiver_register();
    let result_fits =
        arguments_fit && signature.plan.stacked_results >= returning.stacked_results();
    // SAFETY: the receiver gave this signature as the call's own, and it is used where it fits.
    unsafe {
        if arguments_fit {
            invocation.load_arguments(frame);
        } else {
            invocation.set_target(Some(receiver))?;
            invocation.set_selector(Some(name))?;
        }
        let forward = || send::<()>(receiver, known::FORWARD_INVOCATION, (object.get(),));
        let mut reference = None;
        if result_fits && signature.is_object(Slot::Result) {
            reference = invocation.answer((receiver, name.canonical()), forward);
        } else {
            forward();
        }
        if !result_fits {
            return Ok(return_zero(frame, name, returning));
        }
        invocation.store_result(frame);
        match maker {
            Maker::Runtime => Invocation::let_go(object),
            // Its own code counts on the pool to keep a forwarded invocation.
            Maker::Foundation => _ = object.autorelease(),
        }
        if let Some(reference) = reference {
            // On each CPU, the stub has the return address just below the stack arguments.
            let return_address = frame.stack.cast::<usize>().sub(1).read();
            return_value::autorelease(Some(reference.into_raw()), return_address);
        }
    }
    Ok(frame.finish(&signature.plan))
}

/// # Safety
/// If the selector has types, they must be those of the call in `frame`.
unsafe fn return_zero(frame: &mut Frame, name: Sel, returning: Returning) -> Exit {
    let signature = name.0.types.and_then(|types| Signature::intern(types).ok());
    match signature
        .filter(|typed| typed.returning.receiver_register() == returning.receiver_register())
    {
        Some(signature) => {
            // SAFETY: the selector's types are those of the call.
            unsafe { frame.zero_result(&signature.plan) };
            frame.finish(&signature.plan)
        }
        None => frame.finish_with_zero(returning),
    }
}
