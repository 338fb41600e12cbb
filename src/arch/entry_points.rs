//! `objc_msgSend` and its relatives. Their bodies are in each CPU's `send.rs`.

#![allow(non_snake_case, clippy::missing_safety_doc, reason = "they are C functions")]

use crate::arch;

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
    arch::send_super!(Registers, at)
}

/// `objc_msgSendSuper` for a result that is returned in memory.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSendSuper_stret() {
    arch::send_super!(Memory, at)
}

/// `objc_msgSendSuper`, with the search starting above the class that is given. Code for Apple's
/// ABI sends to `super` with this. As on Apple's platforms, a program declares it for itself.
/// cbindgen:ignore
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSendSuper2() {
    arch::send_super!(Registers, above)
}

/// `objc_msgSendSuper2` for a result that is returned in memory.
/// cbindgen:ignore
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msgSendSuper2_stret() {
    arch::send_super!(Memory, above)
}

/// Calls a method's own IMP, even for nil, with no look-up and no hooks. Cast it to
/// `R (*)(id, Method, ...)`.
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
