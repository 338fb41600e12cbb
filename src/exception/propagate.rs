//! Sends an exception up the stack, and ends the process if nothing catches it.
//!
//! Most of a throw's time goes on the frames that the unwinder walks. So a function that throws is
//! a stub, made by [`throw_from_caller`], whose work has all returned by the time the unwinder starts.

use std::ffi::c_int;

use super::cxx_library::CxxLibrary;
use super::search::{self, Registers};
use super::thrown::{Thrown, object_of};
use super::unwinder::{
    _Unwind_Resume, Actions, CONTINUE_UNWIND, Context, Exception, HANDLER_FOUND, Reason,
};
use super::{cxx, report};
use crate::sys::fatal;

type Start = unsafe extern "C-unwind" fn(Exception) -> Reason;

/// What a stub is to do. It calls `start`, which returns only if it finds no handler. With none, the
/// handler is known, and the stub jumps to `_Unwind_Resume`.
#[repr(C)]
pub struct Launch {
    exception: Exception,
    start: Option<Start>,
}

/// The body of a function of one argument that throws. `$prepare` gets that argument and the caller's
/// [`Registers`], and gives a [`Launch`].
macro_rules! throw_from_caller {
    ($prepare:path) => {
        $crate::arch::throw_stub!(
            $prepare,
            $crate::exception::unwinder::_Unwind_Resume,
            $crate::exception::propagate::came_back,
            $crate::exception::propagate::before_first_cleanup
        )
    };
}

pub(crate) use throw_from_caller;

/// # Safety
/// `start` must be the unwinder's function for throwing or for rethrowing. The exception must be
/// new or caught on this thread, and only its next handler may delete it. The result must be returned
/// to the stub that gave `caller`.
pub(super) unsafe fn launch(exception: Exception, start: Start, caller: &Registers) -> Launch {
    let thrown = Thrown::of(&exception);
    if let Some(thrown) = thrown {
        thrown.has_objc_handler.set(false);
        thrown.end_flight();
    }
    // This primes each library's unwinder.
    for library in CxxLibrary::all() {
        library.sample();
    }
    // SAFETY: the stub's caller is a frame of this thread, and the exception is not in flight.
    if let Some(thrown) = thrown.filter(|_| unsafe { search::find_handler(exception, *caller) }) {
        thrown.begin_flight();
        return Launch { exception, start: None };
    }
    Launch { exception, start: Some(start) }
}

/// The unwinder has found no handler. Or else the reason is `HANDLER_FOUND`, with nothing unwound:
/// an object is to be caught by a frame that is not Objective-C or Objective-C++.
///
/// # Safety
/// Only a stub may call this.
pub unsafe extern "C-unwind" fn came_back(exception: Exception, reason: Reason) -> ! {
    let thrown = Thrown::of(&exception);
    if let Some(thrown) = thrown.filter(|_| reason == HANDLER_FOUND) {
        // SAFETY: the exception has landed here, on its way to the handler.
        unsafe { send_to_other_language(exception, thrown) }
    }
    let Some(object) = object_of(exception) else {
        // SAFETY: the exception was just thrown on this thread, and no handler caught it.
        unsafe { cxx::terminate_with(exception) };
        fatal("uncaught exception of another language")
    };
    report::uncaught(object)
}

/// C++ cannot keep a foreign exception, or catch one inside another handler. So the object is thrown
/// again, as an exception of the handler's own library. A handler in any other language cannot read
/// the object, and one in Rust aborts, so this is the last chance to report what was thrown.
///
/// # Safety
/// The search must have found a handler, and no cleanup may have run since.
unsafe fn send_to_other_language(exception: Exception, thrown: &Thrown) -> ! {
    if let Some(library) = exception.catcher().and_then(cxx::library_with_personality) {
        thrown.retain_object();
        // SAFETY: nothing has been unwound, so the first throw can be given up.
        unsafe { library.throw_in_place_of(exception, thrown.object()) }
    }
    report::write(report::describe(thrown.object()));
    // A throw from inside a personality routine passes another stub on its way.
    thrown.has_objc_handler.set(true);
    // SAFETY: the exception goes on from where it landed.
    unsafe { _Unwind_Resume(exception) }
}

/// # Safety
/// Only the unwinder may call this, for a stub's frame.
pub unsafe extern "C-unwind" fn before_first_cleanup(
    _version: c_int,
    actions: Actions,
    _class: u64,
    exception: Exception,
    context: Context,
) -> Reason {
    match Thrown::of(&exception).filter(|_| !actions.contains(Actions::SEARCH)) {
        Some(thrown) if thrown.has_objc_handler.get() => {
            search::learn_from(exception);
            thrown.begin_flight();
        }
        // SAFETY: the frame goes on after its call, with this value in the result's register.
        Some(_) => return unsafe { context.land(context.call_site() + 1, HANDLER_FOUND as _, 0) },
        None => {}
    }
    CONTINUE_UNWIND
}
