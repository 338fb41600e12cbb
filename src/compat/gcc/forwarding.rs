//! The hooks by which a program or a Foundation takes over forwarding.

use super::variables::{__objc_msg_forward, __objc_msg_forward2};
use crate::abi::{Imp, Object, Sel};
use crate::foundation::Forwarding;
use crate::loader::gcc::classes::is_stand_in;
use crate::sys::KeptErrno;

pub struct Hooks;

impl Forwarding for Hooks {
    fn imp(&self, receiver: Object, name: Sel) -> Option<Imp> {
        // SAFETY: the variables are set as a library loads, before other threads send its messages.
        let (with_receiver, without) = unsafe { (__objc_msg_forward2, __objc_msg_forward) };
        // The built-in classes answer with signatures of their own, which a Foundation cannot read.
        let is_ours = || receiver.class().ancestry().last().is_some_and(is_stand_in);
        if with_receiver.is_none() && without.is_none() || is_ours() {
            return None;
        }
        let _errno = KeptErrno::new();
        // SAFETY: the program set each variable to a function of its type.
        unsafe {
            with_receiver
                .and_then(|hook| hook(Some(receiver), Some(name)))
                .or_else(|| without?(Some(name)))
        }
    }
}
