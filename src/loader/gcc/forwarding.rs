//! The hooks by which a Foundation takes over forwarding. What they return may be good for one call
//! only, so it is never cached; and they may throw, so no lock is held.

use crate::abi::{Imp, Object, Sel};
use crate::{root, seam};

/// The IMP that the Foundation wants this message to go to, if it has a say.
pub fn foundation_imp(receiver: Object, name: Sel) -> Option<Imp> {
    // SAFETY: a Foundation sets them as it is loaded, to be called like this.
    let (with_receiver, without) = unsafe { (seam::__objc_msg_forward2, seam::__objc_msg_forward) };
    // The built-in classes answer with signatures of their own, which a Foundation cannot read.
    if receiver.class().ancestry().last().is_some_and(root::gcc::is_stand_in) {
        return None;
    }
    // SAFETY: as above.
    unsafe {
        with_receiver
            .and_then(|hook| hook(Some(receiver), Some(name)))
            .or_else(|| without?(Some(name)))
    }
}
