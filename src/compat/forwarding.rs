//! The variables by which a program or a Foundation takes over forwarding, on GCC's runtime and on
//! libobjc2.

use super::gcc::variables::{__objc_msg_forward, __objc_msg_forward2};
use super::libobjc2::variables::{__objc_msg_forward3, proxy_hook};
use crate::abi::{Id, Imp, Object, Sel};
use crate::foundation::Forwarding;
use crate::loader::gcc::classes::is_stand_in;
use crate::sys::KeptErrno;

pub struct Hooks;

/// The built-in classes answer with signatures of their own, which a Foundation cannot read.
fn is_ours(receiver: Object) -> bool {
    receiver.class().ancestry().last().is_some_and(is_stand_in)
}

impl Forwarding for Hooks {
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
        // SAFETY: the program set each variable to a function of its type.
        unsafe {
            with_receiver
                .and_then(|hook| hook(Some(receiver), Some(name)))
                .or_else(|| for_slot?(Some(receiver), Some(name)).as_ref()?.method)
                .or_else(|| without?(Some(name)))
        }
    }
}
