//! The variables by which a program or a Foundation takes over forwarding, on GCC's runtime and on
//! libobjc2.

use super::gcc::variables::{__objc_msg_forward, __objc_msg_forward2};
use super::libobjc2::variables::{__objc_msg_forward3, proxy_hook};
use crate::abi::{Id, Imp, Object, Sel};
use crate::dispatch::{find_method, send, send_if_implemented};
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

/// Code for Apple's ABI refuses a message by giving no signature. Base would forward it all the
/// same, with the types of any method of that name.
fn refuses(receiver: Object, name: Sel) -> bool {
    let method = || find_method(receiver.class(), known::METHOD_SIGNATURE);
    // SAFETY: the method takes a selector and returns an object.
    let ask = || unsafe { send::<Id>(receiver, known::METHOD_SIGNATURE, (name.canonical(),)) };
    name.0.types.is_none() && method().is_some_and(|it| it.minds_aliases()) && ask().is_none()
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
    // SAFETY: the method takes a selector and returns an object.
    let given = unsafe {
        send_if_implemented::<Id>(receiver, known::METHOD_SIGNATURE, (name.canonical(),))
    };
    given.flatten().is_some_and(|it| is_owned(Signature::read(it).map(|(signature, _)| signature)))
}

impl Forwarding for Hooks {
    fn may_count_by_hand(&self, receiver: Object) -> bool {
        super::by_hand::may_count(receiver)
    }

    fn complete_typings(&self) {
        super::gcc::selectors::complete_typings();
    }

    fn target(&self, receiver: Object, name: Sel) -> Id {
        let hook = proxy_hook()?;
        let _errno = KeptErrno::new();
        // SAFETY: the program set the variable to a function of its type.
        unsafe { hook(Some(receiver), Some(name)) }
    }

    fn imp(&self, receiver: Object, name: Sel) -> Option<Imp> {
        // SAFETY: the variables are set as a library loads, before other threads send its messages.
        let (with_receiver, for_slot, without) =
            unsafe { (__objc_msg_forward2, __objc_msg_forward3, __objc_msg_forward) };
        if with_receiver.is_none() && for_slot.is_none() && without.is_none() || is_ours(receiver) {
            return None;
        }
        let _errno = KeptErrno::new();
        if has_owned_result(receiver, name) || refuses(receiver, name) {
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
