//! Look-ups that give a slot, or that may change the receiver.

use std::ptr;

use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::libobjc2::slots;

/// The method that the class has or inherits, with its hooks; or NULL. No resolver is asked.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_get_slot(cls: Class, sel: SEL) -> *mut objc_slot {
    cls.zip(sel).and_then(|(cls, sel)| slots::of_class(cls, sel)).unwrap_or(ptr::null_mut())
}

/// Like `objc_get_slot`, for a slot that can be cached with `version`. It also serves as a `Method`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_get_slot2(
    cls: Class,
    sel: SEL,
    version: Option<&mut u64>,
) -> *mut objc_slot2 {
    let (slot, current) = cls.zip(sel).map_or((None, 0), |(cls, sel)| slots::cacheable(cls, sel));
    give(version, current);
    slot.unwrap_or(ptr::null_mut())
}

/// Like `objc_msg_lookup`, but changes the receiver if `objc_proxy_lookup` names another.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msg_lookup2(
    receiver: Option<&mut UnretainedId>,
    sel: SEL,
) -> IMP {
    Some(slots::imp_for_send(receiver.unwrap_or(&mut None), sel))
}

/// Like `objc_msg_lookup2`, as a slot. If `version` is set to 0, the slot must not be cached.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_slot_lookup_version(
    receiver: Option<&mut UnretainedId>,
    sel: SEL,
    version: Option<&mut u64>,
) -> *mut objc_slot2 {
    let (slot, current) = slots::for_send(receiver.unwrap_or(&mut None), sel);
    give(version, current);
    slot
}
