//! The personality routines, which the unwinder asks what each frame does about an exception.

use super::cxx::Runtime;
use super::lsda::{self, Landing};
use super::throw::{Thrown, hold, object_of};
use super::unwinder::*;
use super::{catch, handlers};
use crate::abi::{Id, Object, Text};
use crate::sys::fatal;

/// One question from the unwinder.
#[derive(Clone, Copy)]
pub struct Visit {
    pub actions: Actions,
    pub exception: Exception,
    pub context: Context,
}

impl Visit {
    fn is(self, action: Actions) -> bool {
        self.actions.intersects(action)
    }

    /// Answers from the frame's table. `enter` gives what a handler's pad expects.
    fn answer(
        self,
        mut catches: impl FnMut(Option<Text>) -> bool,
        enter: impl FnOnce() -> usize,
    ) -> Reason {
        let may_catch = self.is(Actions::SEARCH | Actions::HANDLER_FRAME | Actions::FORCED);
        let landing = lsda::landing(self.context, |name| may_catch && catches(name));
        let landing = landing.unwrap_or_else(|error| {
            fatal(format_args!("bad exception table at {:#x}: {error}", self.context.call_site()))
        });
        let (pad, value, filter) = match landing {
            Landing::Handler { .. } if self.is(Actions::SEARCH) => return self.found(),
            Landing::Handler { pad, filter } => (pad, enter(), filter),
            _ if self.is(Actions::HANDLER_FRAME) => fatal("the exception matcher changed its mind"),
            Landing::Cleanup { pad } if !self.is(Actions::SEARCH) => {
                (pad, self.exception.address(), 0)
            }
            _ => return CONTINUE_UNWIND,
        };
        // SAFETY: the pad and the filter are from the frame's own table.
        unsafe { self.context.land(pad, value, filter) }
    }

    fn found(self) -> Reason {
        if let Some(thrown) = Thrown::of(self.exception) {
            thrown.is_expected.set(true);
        }
        HANDLER_FOUND
    }

    /// For handlers that say when they end.
    fn keep_object_if_found(self, reason: Reason) -> Reason {
        if let Some(thrown) = Thrown::of(self.exception).filter(|_| reason == HANDLER_FOUND) {
            thrown.is_expected.set(true);
            thrown.keep_object();
        }
        reason
    }
}

/// Whether a clause of clang's that names a type catches the object.
pub(super) fn clause_catches(name: Text, object: Id) -> bool {
    name == Text::new(c"@id") || handlers::matches(name, object)
}

/// Clang's Objective-C. `@finally` is a clause that takes all, so those run for any exception.
pub fn clang(visit: Visit) -> Reason {
    let thrown = object_of(visit.exception);
    let catches = |name: Option<Text>| {
        name.is_none_or(|name| thrown.is_some_and(|object| clause_catches(name, object)))
    };
    visit.keep_object_if_found(visit.answer(catches, || visit.exception.address()))
}

/// GCC's Objective-C. A handler is given the object itself, so it can catch nothing else, and the
/// exception ends as it begins.
pub fn gcc(visit: Visit) -> Reason {
    let thrown = object_of(visit.exception);
    let catches = |name: Option<Text>| {
        thrown.is_some_and(|object| name.is_none_or(|name| handlers::matches(name, object)))
    };
    visit.answer(catches, || {
        let object = thrown.flatten();
        // If the exception has a reference, it may be the last.
        if Thrown::of(visit.exception).is_none_or(Thrown::is_keeping_object)
            && let Some(reference) = object.and_then(hold)
        {
            reference.autorelease();
        }
        catch::delete(visit.exception);
        object.map_or(0, Object::address)
    })
}

/// Clang's Objective-C++. Its tables are those of C++ and its handlers call the C++ library, so
/// that library decides, and is shown a thrown object as an exception of its own.
pub fn clang_cxx(visit: Visit) -> Reason {
    let Some(runtime) = Runtime::near(visit.context.call_site()) else {
        // Code that links without the library has cleanups, but no handlers.
        return visit.answer(|_| false, || 0);
    };
    runtime.take_over_rethrow(visit.exception);
    let decides = visit.is(Actions::SEARCH | Actions::HANDLER_FRAME);
    let Some(thrown) = Thrown::of(visit.exception).filter(|_| decides) else {
        return runtime.ask(visit);
    };
    let wrapped = runtime.wrap(thrown.object);
    let search = Visit { actions: Actions::SEARCH, exception: wrapped, ..visit };
    let reason = visit.keep_object_if_found(runtime.ask(search));
    if visit.is(Actions::SEARCH) {
        runtime.discard(wrapped);
        return reason;
    }
    if reason != HANDLER_FOUND {
        fatal("the exception matcher changed its mind");
    }
    runtime.substitute(wrapped, visit.exception);
    runtime.ask(Visit { exception: wrapped, ..visit })
}
