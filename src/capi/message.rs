//! `message.h`: sending and forwarding.

use std::ffi::c_void;

use super::*;
use crate::{arch, forward};

/// The receiver of a `super` send, and the class at which the search for the method starts.
#[repr(C)]
pub struct objc_super {
    pub receiver: UnretainedId,
    pub super_class: Class,
}

/// Told of a message that nothing handles. `objrt_lastError` has the report.
pub type objrt_unrecognized_handler_t = Option<unsafe extern "C-unwind" fn(receiver: id, sel: SEL)>;

/// Sends a message. Cast it to the method's type, `R (*)(id, SEL, ...)`. A send to nil gives zero.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSend() {
    arch::send!(Registers)
}

/// `objc_msgSend` for a result that is returned in memory; see `objrt_returnsInMemory`. A send to
/// nil leaves that memory as it was.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSend_stret() {
    arch::send!(Memory)
}

/// `objc_msgSend` for a `long double` result.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSend_fpret() {
    arch::send!(OneStacked)
}

/// `objc_msgSend` for a `_Complex long double` result.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSend_fp2ret() {
    arch::send!(TwoStacked)
}

/// Sends a message to a superclass's method. Cast it to `R (*)(struct objc_super *, SEL, ...)`.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSendSuper() {
    arch::send_super!(Registers)
}

/// `objc_msgSendSuper` for a result that is returned in memory.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSendSuper_stret() {
    arch::send_super!(Memory)
}

/// Calls a method's own IMP, with no look-up and no hooks. Cast it to `R (*)(id, Method, ...)`.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_invoke() {
    arch::invoke_method!(Registers)
}

/// `method_invoke` for a result that is returned in memory.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_invoke_stret() {
    arch::invoke_method!(Memory)
}

/// The IMP that forwards a message. It can be installed in place of any method.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_msgForward() {
    arch::forward!(Registers)
}

/// The IMP that forwards a message whose result is returned in memory.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_msgForward_stret() {
    arch::forward!(Memory)
}

/// Replaces forwarding: each handler is called as the missing method would be. NULL restores it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setForwardHandler(fwd: *mut c_void, fwd_stret: *mut c_void) {
    // SAFETY: each is NULL or a function, which Apple declares as `void *`.
    let as_imp = |handler| unsafe { std::mem::transmute::<*mut c_void, IMP>(handler) };
    forward::set_forward_handlers(as_imp(fwd), as_imp(fwd_stret))
}

/// Lets a program go on after an unrecognized selector: the handler runs, and the send returns
/// zero. NULL restores the exception. Returns the old handler.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_setUnrecognizedSelectorHandler(
    handler: objrt_unrecognized_handler_t,
) -> objrt_unrecognized_handler_t {
    forward::set_unrecognized_handler(handler)
}
