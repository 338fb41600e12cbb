//! Catches exceptions for the runtime itself, and for languages that cannot.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use super::catch;
use super::personality::Visit;
use super::thrown::{object_of, retain_if_counted};
use super::unwinder::{Actions, CONTINUE_UNWIND, Context, Exception, HANDLER_FOUND, Reason};
use crate::abi::Id;
use crate::arch;
use crate::memory::Strong;
use crate::sys::OrRecord;

/// A handler that the thread is in. Dropping it ends the exception.
pub struct Caught(Exception);

impl Caught {
    pub fn exception(&self) -> Exception {
        self.0
    }

    /// Nil for another language's exception.
    pub fn object(&self) -> Id {
        object_of(self.0).flatten()
    }

    /// # Safety
    /// The exception must have landed on this thread, and the result takes over deleting it.
    pub unsafe fn begin(exception: Exception) -> Caught {
        // SAFETY: the exception has landed, and dropping the result ends the handler.
        unsafe { catch::begin(exception, false) };
        Caught(exception)
    }

    /// Ends the handler, and leaves the exception to be sent on.
    pub fn keep(self) -> Exception {
        catch::set_rethrown(self.0, true);
        self.0
    }
}

impl Drop for Caught {
    fn drop(&mut self) {
        // SAFETY: handlers nest as the values do, and this one has no more use for its exception.
        unsafe { catch::end() }.or_record();
    }
}

type Body<F> = extern "C-unwind" fn(&mut Option<F>) -> Option<Exception>;

/// Calls `body` with the first argument. An exception that is caught takes the place of its result.
#[unsafe(naked)]
unsafe extern "C-unwind" fn call_catching<F, const ANY: bool>(
    work: &mut Option<F>,
    _: MaybeUninit<usize>,
    _: MaybeUninit<usize>,
    body: Body<F>,
) -> Option<Exception> {
    arch::call_with_personality!(return_exception::<ANY>)
}

/// The personality routine that catches objects, or `ANY` exception.
unsafe extern "C-unwind" fn return_exception<const ANY: bool>(
    _version: c_int,
    actions: Actions,
    _class: u64,
    exception: Exception,
    context: Context,
) -> Reason {
    let visit = Visit::new(actions, exception, context);
    if !ANY && object_of(exception).is_none() {
        CONTINUE_UNWIND
    } else if visit.is(Actions::SEARCH) {
        visit.retain_object_if_found(HANDLER_FOUND)
    } else {
        // SAFETY: the frame goes on after its call, with the exception in the result's register.
        unsafe { context.land(context.call_site() + 1, exception.address(), 0) }
    }
}

#[inline(always)]
fn intercept<F: FnOnce(), const ANY: bool>(work: F) -> Option<Caught> {
    extern "C-unwind" fn body<F: FnOnce()>(work: &mut Option<F>) -> Option<Exception> {
        work.take()?();
        None
    }
    // SAFETY: the body takes the first argument. The exception has landed here, and `Caught` ends it.
    unsafe {
        let unused = MaybeUninit::uninit();
        let exception = call_catching::<F, ANY>(&mut Some(work), unused, unused, body)?;
        Some(Caught::begin(exception))
    }
}

/// Catches what `@finally` would: any language's exception, and the exit of the thread.
#[inline(always)]
pub fn catch_any(work: impl FnOnce()) -> Option<Caught> {
    intercept::<_, true>(work)
}

/// Catches what `@catch (id)` would.
pub fn catch_object(work: impl FnOnce()) -> Option<Caught> {
    intercept::<_, false>(work)
}

/// The object that `work` throws, with a reference for the caller if its class counts them.
pub fn try_and_retain(work: impl FnOnce()) -> Id {
    let caught = catch_object(work)?;
    retain_if_counted(caught.object()?).map(Strong::into_raw).or(caught.object())
}
