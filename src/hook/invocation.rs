//! The `NSInvocation` that a handler can ask for. Changing it changes the call.

use std::ptr;

use super::Call;
use crate::abi::Object;
use crate::arch::Frame;
use crate::invocation::{Invocation, LiveCall, Maker, Slot};
use crate::memory::Strong;
use crate::sys::{Result, refuse};

impl Call {
    /// An `NSInvocation` of this call, which the call owns until the running handler returns.
    pub(crate) fn invocation(&self) -> Result<Object> {
        if let Some(object) = self.invocation.get() {
            return Ok(object);
        }
        if let Some(doubt) = self.signature().doubt() {
            refuse!("no invocation can hold this call: {doubt}");
        }
        self.leave_shortcut();
        let (object, invocation) = Invocation::create(self.signature(), Maker::in_force())?;
        // SAFETY: the object keeps its state, and `end_invocation` unlinks it, also if the handler
        // throws.
        unsafe { invocation.as_ref().origin.link(self, self.place_of_hooks()) };
        self.invocation.set(Some(object.get()));
        self.update_invocation();
        Ok(object.into_raw())
    }

    #[inline(always)]
    pub(super) fn update_invocation(&self) {
        if let Some(object) = self.invocation.get() {
            self.copy_into(object);
        }
    }

    #[inline(never)]
    fn copy_into(&self, object: Object) {
        self.forget_dead_receiver();
        if let Ok(invocation) = Invocation::from_object(&object) {
            // SAFETY: it has this call's signature.
            unsafe {
                invocation.load_arguments(self.frame());
                if self.result_is_known() {
                    invocation.load_result(self.frame());
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn end_invocation(&self) {
        #[cold]
        #[inline(never)]
        fn end(call: &Call, object: Object) {
            call.invocation.set(None);
            if let Ok(invocation) = Invocation::from_object(&object) {
                if invocation.pass_answer_on() {
                    call.references().after_answer_from_elsewhere();
                }
                invocation.origin.unlink();
                // SAFETY: the call owned this reference, and no longer holds the object.
                Invocation::let_go(unsafe { Strong::adopt(object) });
            }
        }
        if let Some(object) = self.invocation.get() {
            end(self, object);
        }
    }
}

impl LiveCall for Call {
    unsafe fn take(&self, slot: Slot, from: &mut Frame) {
        if let Ok(place) = self.signature().place(slot, ptr::dangling()) {
            // SAFETY: both frames hold calls of this signature.
            unsafe { self.change(slot, place, |frame| frame.transfer(place, from, place)) };
        }
    }

    fn invoke_original(&self) {
        Call::invoke_original(self);
    }
}
