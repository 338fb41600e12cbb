//! `message.h`: sending and forwarding.

use std::ffi::c_void;

use super::*;
use crate::forward;

pub use crate::arch::entry_points::*;

/// The receiver of a `super` send, and the class at which the search for the method starts.
#[repr(C)]
pub struct objc_super {
    pub receiver: UnretainedId,
    pub super_class: Class,
}

/// Told of a message that nothing handles. `objrt_lastError` has the report.
pub type objrt_unrecognized_handler_t = Option<unsafe extern "C-unwind" fn(receiver: id, sel: SEL)>;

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
