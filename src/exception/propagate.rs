//! Sends an exception up the stack, and ends the process if nothing catches it.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use super::cxx_library::CxxLibrary;
use super::thrown::{Thrown, object_of};
use super::unwinder::{
    _Unwind_Resume, Actions, CONTINUE_UNWIND, Context, Exception, HANDLER_FOUND, Reason,
};
use super::{cxx, report};
use crate::arch;
use crate::sys::fatal;

type Start = unsafe extern "C-unwind" fn(Exception) -> Reason;

/// Hands the exception to the unwinder through `start`, which returns only if it finds no handler.
///
/// # Safety
/// `start` must be the unwinder's function for throwing or for rethrowing. The exception must be
/// new or caught on this thread, and only its next handler may delete it.
pub(super) unsafe fn propagate(exception: Exception, start: Start) -> ! {
    let thrown = Thrown::of(&exception);
    if let Some(thrown) = thrown {
        thrown.has_objc_handler.set(false);
        thrown.end_flight();
    }
    // This primes each library's unwinder.
    for library in CxxLibrary::all() {
        library.sample();
    }
    let unused = MaybeUninit::uninit();
    // SAFETY: the exception is not in flight, and it lives until its next handler deletes it.
    let reason = unsafe { call_unwinder(exception, unused, unused, start) };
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
    // A throw from inside a personality routine passes another `call_unwinder` on its way.
    thrown.has_objc_handler.set(true);
    // SAFETY: the exception goes on from where it landed.
    unsafe { _Unwind_Resume(exception) }
}

/// Calls `start` with the exception. Returns `HANDLER_FOUND`, with nothing unwound, if an object is
/// to be caught by a frame that is not Objective-C or Objective-C++.
#[unsafe(naked)]
unsafe extern "C-unwind" fn call_unwinder(
    exception: Exception,
    _: MaybeUninit<usize>,
    _: MaybeUninit<usize>,
    start: Start,
) -> Reason {
    arch::call_with_personality!(before_first_cleanup)
}

unsafe extern "C-unwind" fn before_first_cleanup(
    _version: c_int,
    actions: Actions,
    _class: u64,
    exception: Exception,
    context: Context,
) -> Reason {
    match Thrown::of(&exception).filter(|_| !actions.contains(Actions::SEARCH)) {
        Some(thrown) if thrown.has_objc_handler.get() => thrown.begin_flight(),
        // SAFETY: the frame goes on after its call, with this value in the result's register.
        Some(_) => return unsafe { context.land(context.call_site() + 1, HANDLER_FOUND as _, 0) },
        None => {}
    }
    CONTINUE_UNWIND
}
