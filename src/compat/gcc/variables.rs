//! The variables of GCC's runtime that programs assign to.

#![allow(non_upper_case_globals)]

use std::ffi::c_int;

use crate::abi::c_names::{IMP, SEL, id};

/// If set, it is asked each time for the IMP of a message that has no method. NULL declines.
#[unsafe(no_mangle)]
pub static mut __objc_msg_forward2: Option<
    unsafe extern "C-unwind" fn(receiver: id, sel: SEL) -> IMP,
> = None;

/// If set, it is asked for the IMP of a message that has no method, when `__objc_msg_forward2` is
/// unset or declines. NULL declines.
#[unsafe(no_mangle)]
pub static mut __objc_msg_forward: Option<unsafe extern "C-unwind" fn(sel: SEL) -> IMP> = None;

/// `objc_thread_exit` ends a thread with the address of this variable as its result.
#[unsafe(no_mangle)]
pub static mut __objc_thread_exit_status: c_int = 0;
