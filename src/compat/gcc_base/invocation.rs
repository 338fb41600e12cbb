//! Base's `NSInvocation` calls a method's own IMP, which would skip its hooks, and so would every
//! proxy. Told that the method has no IMP, it looks one up as a send does. Only the return address
//! tells that caller of `method_getImplementation` from a swizzler, who must get the real IMP.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Id, Imp, Object, Sel};
use crate::compat::conflicts;
use crate::compat::forwarding::Hooks;
use crate::exception::unwinder::_Unwind_FindEnclosingFunction;
use crate::foundation::Forwarding;

/// Where Base's code for `invokeWithTarget:` starts, whoever swizzles the method later.
static INVOKER: AtomicUsize = AtomicUsize::new(0);

pub fn note_invoker(imp: Imp) {
    INVOKER.store(imp as usize, Relaxed);
}

pub struct BaseForwarding;

impl Forwarding for BaseForwarding {
    fn complete_typings(&self) {
        Hooks.complete_typings();
    }

    fn signature(&self, receiver: Object, name: Sel) -> Id {
        Hooks.signature(receiver, name)
    }

    fn imp(&self, receiver: Object, name: Sel) -> Option<Imp> {
        conflicts::check_missing_method(receiver, name);
        Hooks.imp(receiver, name)
    }

    fn may_count_by_hand(&self, receiver: Object) -> bool {
        Hooks.may_count_by_hand(receiver)
    }

    fn bypasses_dispatch(&self, caller: usize) -> bool {
        let invoker = INVOKER.load(Relaxed);
        // The search is slow, and the function is far shorter than this.
        caller.wrapping_sub(invoker) < 1 << 16 && _Unwind_FindEnclosingFunction(caller) == invoker
    }
}
