//! The variables by which a program or a Foundation takes over forwarding, on GCC's runtime and on
//! libobjc2.

use super::apple_code::forwarding::{is_taken_over, signature_for};
use super::gcc::variables::{__objc_msg_forward, __objc_msg_forward2};
use super::libobjc2::variables::{__objc_msg_forward3, proxy_hook};
use crate::abi::{Id, Imp, Object, Sel};
use crate::dispatch::send_if_implemented;
use crate::foundation::Forwarding;
use crate::invocation::{Family, Maker, Signature};
use crate::loader::gcc::classes::is_substitute;
use crate::selector::known;
use crate::sys::{KeptErrno, Result};

pub struct Hooks;

/// The built-in classes answer with signatures of their own, which Base cannot read.
fn is_ours(receiver: Object) -> bool {
    receiver.class().ancestry().last().is_some_and(is_substitute)
}

/// What the variables hold now.
pub fn hook_addresses() -> [usize; 4] {
    // SAFETY: the variables are set as a library loads, before other threads send its messages.
    let forwarders = unsafe { (__objc_msg_forward, __objc_msg_forward2, __objc_msg_forward3) };
    [
        forwarders.0.map_or(0, |it| it as usize),
        forwarders.1.map_or(0, |it| it as usize),
        forwarders.2.map_or(0, |it| it as usize),
        proxy_hook().map_or(0, |it| it as usize),
    ]
}

#[inline]
pub fn ask_for_signature(receiver: Object, name: Sel) -> Id {
    // SAFETY: the method takes a selector and returns an object.
    unsafe { send_if_implemented(receiver, known::METHOD_SIGNATURE, (name.canonical(),)) }?
}

/// Base gives the caller of `copy` or `new` no reference to a result that a handler sets. So the
/// runtime forwards the messages whose callers own the result, with an invocation of Base's class.
fn has_owned_result(receiver: Object, name: Sel) -> bool {
    let family = Family::by_name(name.canonical(), receiver.class().is_meta());
    if family == Family::None || Maker::in_force() == Maker::Runtime {
        return false;
    }
    let is_owned = |signature: Result<&Signature>| {
        signature.is_ok_and(|it| family.if_returning_object(it) != Family::None)
    };
    if name.0.types.is_some_and(|types| !is_owned(Signature::intern(types))) {
        return false;
    }
    let given = ask_for_signature(receiver, name);
    given.is_some_and(|it| is_owned(Signature::read(it).map(|(signature, _)| signature)))
}

impl Forwarding for Hooks {
    fn may_count_by_hand(&self, receiver: Object) -> bool {
        super::by_hand::may_count(receiver)
    }

    fn complete_typings(&self) {
        super::gcc::selectors::complete_typings();
    }

    fn target(&self, receiver: Object, name: Sel) -> Id {
        let hook = proxy_hook().filter(|_| !is_taken_over())?;
        let _errno = KeptErrno::new();
        // SAFETY: the program set the variable to a function of its type.
        unsafe { hook(Some(receiver), Some(name)) }
    }

    fn signature(&self, receiver: Object, name: Sel) -> Id {
        if is_taken_over() && !is_ours(receiver) {
            return signature_for(receiver, name);
        }
        ask_for_signature(receiver, name)
    }

    fn imp(&self, receiver: Object, name: Sel) -> Option<Imp> {
        // SAFETY: the variables are set as a library loads, before other threads send its messages.
        let (with_receiver, for_slot, without) =
            unsafe { (__objc_msg_forward2, __objc_msg_forward3, __objc_msg_forward) };
        if with_receiver.is_none() && for_slot.is_none() && without.is_none() || is_ours(receiver) {
            return None;
        }
        let _errno = KeptErrno::new();
        if is_taken_over() || has_owned_result(receiver, name) {
            return None;
        }
        // SAFETY: the program set each variable to a function of its type.
        unsafe {
            with_receiver
                .and_then(|hook| hook(Some(receiver), Some(name)))
                .or_else(|| for_slot?(Some(receiver), Some(name)).as_ref()?.method)
                .or_else(|| without?(Some(name)))
        }
    }
}
