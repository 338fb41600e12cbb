//! The variables of libobjc2 that programs assign to, and the records that its look-ups give.

#![allow(non_upper_case_globals, non_camel_case_types, non_snake_case)]

use std::ffi::c_int;
use std::ptr;

use crate::abi::c_names::{CText, Class, IMP, SEL, id};

/// The result of a look-up, valid until the thread's next one.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct objc_slot {
    pub owner: Class,
    pub cachedFor: Class,
    pub types: CText,
    /// Always zero, which says that the slot must not be cached.
    pub version: c_int,
    pub method: IMP,
    pub selector: SEL,
}

/// The result of a look-up, valid while `objc_method_cache_version` is unchanged.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct objc_slot2 {
    pub method: IMP,
}

/// Is asked first about a message that has no method. An answer other than nil is sent the message.
/// It starts as a function that gives nil, so that a replacement can chain to it.
#[unsafe(no_mangle)]
pub static mut objc_proxy_lookup: Option<
    unsafe extern "C-unwind" fn(receiver: id, sel: SEL) -> id,
> = Some(no_proxy);

/// If set, it is asked for a slot with the IMP of a message that has no method, when
/// `__objc_msg_forward2` is unset or declines.
#[unsafe(no_mangle)]
pub static mut __objc_msg_forward3: Option<
    unsafe extern "C-unwind" fn(receiver: id, sel: SEL) -> *mut objc_slot,
> = None;

extern "C-unwind" fn no_proxy(_: id, _: SEL) -> id {
    None
}

/// What the program has set `objc_proxy_lookup` to.
#[inline]
pub(crate) fn proxy_hook() -> Option<unsafe extern "C-unwind" fn(id, SEL) -> id> {
    // SAFETY: the variable is set as a library loads, before other threads send its messages.
    unsafe { objc_proxy_lookup }.filter(|&hook| !ptr::eq(hook as *const (), no_proxy as *const ()))
}
