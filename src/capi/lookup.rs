//! `message.h`: the look-ups that compilers call, before they call the IMP themselves.

use super::*;
use crate::compat::lookup;
use crate::dispatch::Purpose;

/// The IMP that a send would run, hooks included. It is never NULL: the IMP for nil returns zero,
/// and the IMP for a missing method forwards.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msg_lookup(receiver: id, sel: SEL) -> IMP {
    Some(lookup::imp_for_receiver(receiver, sel))
}

/// The IMP that a `super` send would run, which is never NULL. Call it with the receiver itself,
/// and not with `target`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msg_lookup_super(
    target: Option<&objc_super>,
    sel: SEL,
) -> IMP {
    let (receiver, class) = target.map_or((None, None), |it| (it.receiver, it.super_class));
    Some(lookup::imp_for(receiver, class, sel, Purpose::Super))
}

/// For clang's legacy dispatch: a record with the IMP at offset 32, valid until this thread's next
/// such call. The sender is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_msg_lookup_sender(
    receiver: Option<&UnretainedId>,
    sel: SEL,
    sender: id,
) -> *mut std::ffi::c_void {
    let _ = sender;
    lookup::slot_for(receiver.copied().flatten(), sel).cast()
}
