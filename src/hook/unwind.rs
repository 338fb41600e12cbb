//! Ends a hooked call that an exception, or the end of its thread, passes through.
//!
//! The stub's frame has no size, so an unwinder knows it by the same address as its caller's, and may
//! take it for the frame that is to catch. So the personality routine always lands there, and the
//! stub gives its frame up before the exception goes on.

use std::ffi::c_int;

use super::call::{Call, Ending};
use crate::arch;
use crate::exception::intercept::{Caught, catch_any};
use crate::exception::personality::Visit;
use crate::exception::thrown::object_of;
use crate::exception::unwinder::*;
use crate::exception::{catch, forced};

// Labels in the stub. The first is for the one call that it makes from an ordinary frame, which
// comes just before it.
unsafe extern "C" {
    fn objrt_hook_framed_landing_pad();
    fn objrt_hook_landing_pad();
}

/// # Safety
/// Only the unwinder may call this, for the stub's frame.
pub unsafe extern "C-unwind" fn personality(
    _version: c_int,
    actions: Actions,
    _class: u64,
    exception: Exception,
    context: Context,
) -> Reason {
    if forced::is_foreign(actions) {
        return CONTINUE_UNWIND;
    }
    let visit = Visit::new(actions, exception, context);
    let framed_pad = objrt_hook_framed_landing_pad as *const () as usize;
    let (pad, link_register) = match framed_pad.wrapping_sub(context.call_site()) {
        ..16 => (framed_pad, arch::SAVED_REGISTER),
        _ => (objrt_hook_landing_pad as *const () as usize, arch::FRAME_POINTER),
    };
    // SAFETY: wherever the stub makes a call, that register points at the record's link. Each pad
    // expects the exception.
    unsafe {
        if !visit.is(Actions::SEARCH) {
            context.land(pad, exception.address(), 0)
        } else if Call::with_link_at(_Unwind_GetGR(context, link_register.into())).catches() {
            visit.retain_object_if_found(HANDLER_FOUND)
        } else {
            CONTINUE_UNWIND
        }
    }
}

/// What the stub jumps to once it has given up its frame, and with which argument.
#[repr(C)]
pub struct Onward(unsafe extern "C-unwind" fn(Exception) -> !, Exception);

/// # Safety
/// The exception must have landed in the stub, in this call.
pub unsafe extern "C-unwind" fn unwind(call: &Call, mut exception: Exception) -> Onward {
    /// # Safety
    /// The exception must have been caught on this thread.
    unsafe extern "C-unwind" fn throw_on(exception: Exception) -> ! {
        // SAFETY: it has landed, and is not in flight.
        unsafe { catch::rethrow(exception) }
    }

    let mut is_caught = call.catches();
    call.begin_unwinding(Ending::Unwound);
    while let Some(step) = call.next_after() {
        if !step.runs_when_unwound() {
            continue;
        }
        call.progress.exception.set(object_of(exception).flatten());
        // A handler's exception takes the place of the first, unless that is ending the thread.
        if let Some(newer) = catch_any(|| call.watch(step)) {
            call.end_invocation();
            if !exception.is_forced() {
                let older = std::mem::replace(&mut exception, newer.keep());
                // SAFETY: it has landed here, and is not sent on.
                drop(unsafe { Caught::begin(older) });
                is_caught = true;
            }
        }
    }
    call.finish();
    Onward(if is_caught { throw_on } else { _Unwind_Resume }, exception)
}

impl Call {
    fn begin_unwinding(&self, ending: Ending) {
        self.leave_shortcut();
        self.progress.ending.set(ending);
        self.end_invocation();
        self.use_kept_arguments();
        self.progress.next_instead.set(None);
        // An earlier run of the method may have left a result.
        let is_after = self.progress.afters_begun.get() > 0;
        self.has_result.set(is_after && ending == Ending::Unwound);
    }

    /// Ends a call whose frames have gone, on a thread that is ending.
    pub(super) fn abandon(&self) {
        self.inside.take();
        self.begin_unwinding(Ending::Abandoned);
        while let Some(step) = self.next_after() {
            if step.runs_when_unwound() {
                self.watch(step);
            }
        }
        self.finish();
    }
}
