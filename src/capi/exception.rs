//! `objc-exception.h`: throwing and catching.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::NonNull;

use super::convert::given;
use super::*;
use crate::arch;
use crate::exception::foreign::{self, Held};
pub use crate::exception::objc_exception_throw;
use crate::exception::propagate::{Launch, throw_from_caller};
use crate::exception::search::Registers;
use crate::exception::unwinder::Exception;
use crate::exception::{self, callbacks, catch, intercept};
use crate::loader::apple;
use crate::sys::OrRecord;

/// Gives the object to throw in place of `exception`.
pub type objc_exception_preprocessor = Option<unsafe extern "C-unwind" fn(exception: id) -> id>;

/// Tells whether a clause for `catch_type` catches `exception`. May be asked more than once, and
/// must give the same answer.
pub type objc_exception_matcher =
    Option<unsafe extern "C-unwind" fn(catch_type: Class, exception: id) -> c_int>;

/// Runs before any frame is unwound. If it returns, the runtime reports the exception and aborts.
pub type objc_uncaught_exception_handler = Option<unsafe extern "C-unwind" fn(exception: id)>;

/// # Safety
/// `header` must be null, or the exception that a landing pad was given.
unsafe fn landed(header: *mut c_void) -> Option<Exception> {
    let header = given(NonNull::new(header.cast()), "exception").or_record()?;
    // SAFETY: a landing pad's exception lives until its last handler ends.
    Some(unsafe { Exception::new(header) })
}

/// Runs `body`, and gives nil, or the object that it threw, retained. Another language's exception
/// passes through. The frames between the throw and this call are unwound, and need unwind tables.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_try(
    body: Option<unsafe extern "C-unwind" fn(context: *mut c_void)>,
    context: *mut c_void,
) -> id {
    let body = given(body, "body").or_record()?;
    // SAFETY: the C caller passes a function with its context.
    intercept::try_and_retain(|| unsafe { body(context) })
}

/// Sends on the exception of the innermost handler, as the end of `@finally` does. Outside any
/// handler, it sends on the one that a landing pad was given. Code for Apple's ABI passes nothing.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_exception_rethrow(unwind_header: *mut c_void) -> ! {
    throw_from_caller!(rethrow)
}

unsafe extern "C-unwind" fn rethrow(unwind_header: *mut c_void, caller: &Registers) -> Launch {
    // SAFETY: a handler's exception is not in flight, and nor is the one that a landing pad passes.
    unsafe {
        exception::launch_innermost(caller).unwrap_or_else(|| {
            catch::launch_again(landed(unwind_header).unwrap_or_else(|| catch::terminate()), caller)
        })
    }
}

/// What `objrt_tryAny` has stopped that is no object.
#[repr(C)]
pub struct objrt_foreign_t {
    /// For `objrt_rethrowForeign` or `objrt_deleteForeign`, either of which ends the texts below.
    pub unwind_header: *mut c_void,
    /// The mangled name of a C++ exception's type, or NULL.
    pub type_name: *const c_char,
    /// The `what()` of a `std::exception`, or NULL.
    pub reason: *const c_char,
    /// It is `pthread_exit` or a cancellation. The thread must send it on, or end by itself.
    pub is_exit: BOOL,
}

/// As `objrt_try`, for an interpreter whose frames must never be unwound. It also stops another
/// language's exception and the exit of the thread. Then it gives nil and fills in `foreign`, which
/// it otherwise leaves alone.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_tryAny(
    body: Option<unsafe extern "C-unwind" fn(context: *mut c_void)>,
    context: *mut c_void,
    foreign: *mut objrt_foreign_t,
) -> id {
    let body = given(body, "body").or_record()?;
    let place = given(NonNull::new(foreign), "foreign").or_record()?;
    // SAFETY: the C caller passes a function with its context, and room for the struct.
    unsafe {
        foreign::try_any(|| body(context)).unwrap_or_else(|held| {
            let [type_name, reason] = held.type_and_reason();
            let (unwind_header, is_exit) = (held.0.as_ptr().cast(), held.0.is_forced().into());
            place.write(objrt_foreign_t { unwind_header, type_name, reason, is_exit });
            None
        })
    }
}

/// Sends on what `objrt_tryAny` has stopped. An exception can be sent on by any thread.
/// Given NULL, it calls `objc_terminate`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_rethrowForeign(unwind_header: *mut c_void) -> ! {
    // SAFETY: the C caller passes what `objrt_tryAny` gave, and an exit on its own thread.
    unsafe { Held(landed(unwind_header).unwrap_or_else(|| catch::terminate())).rethrow() }
}

/// Destroys an exception that `objrt_tryAny` has stopped, on any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_deleteForeign(unwind_header: *mut c_void) {
    // SAFETY: the C caller passes what `objrt_tryAny` gave.
    if let Some(exception) = unsafe { landed(unwind_header) } {
        Held(exception).delete();
    }
}

/// Starts a handler for the exception that a landing pad was given. The object that is returned
/// lives at least until the handler ends.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_begin_catch(unwind_header: *mut c_void) -> id {
    arch::with_return_address!(begin_catch, 1)
}

unsafe extern "C-unwind" fn begin_catch(unwind_header: *mut c_void, caller: usize) -> id {
    // SAFETY: a landing pad passes the exception that it was given. Only `@catch (...)` can get
    // another language's exception, and it can do nothing with the result but throw it.
    unsafe { catch::begin(landed(unwind_header)?, apple::personality::is_beside_cxx(caller)) }
}

/// Ends the innermost handler.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_end_catch() {
    // SAFETY: compiled code calls this as it leaves a handler, and is done with its exception.
    unsafe { catch::end() }.or_record();
}

/// Calls any handler from `std::set_terminate`, and aborts. An exception that is being handled is
/// first treated as uncaught.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_terminate() -> ! {
    catch::terminate()
}

/// Returns the previous preprocessor, which is never NULL. NULL restores the default.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setExceptionPreprocessor(
    preprocessor: objc_exception_preprocessor,
) -> objc_exception_preprocessor {
    // SAFETY: the C type of the preprocessor says that it accepts any object.
    Some(unsafe { callbacks::PREPROCESSOR.replace(preprocessor) })
}

/// Returns the previous matcher, which is never NULL. NULL restores the default.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setExceptionMatcher(
    matcher: objc_exception_matcher,
) -> objc_exception_matcher {
    // SAFETY: the C type of the matcher says that it accepts any class and object.
    Some(unsafe { callbacks::MATCHER.replace(matcher) })
}

/// Returns the previous handler, which is never NULL. NULL restores the default.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setUncaughtExceptionHandler(
    handler: objc_uncaught_exception_handler,
) -> objc_uncaught_exception_handler {
    // SAFETY: the C type of the handler says that it accepts any object.
    Some(unsafe { callbacks::set_uncaught_handler(handler) })
}
