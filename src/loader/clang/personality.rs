//! The personality routines of clang's Objective-C and Objective-C++.

use std::cell::Cell;

use crate::abi::{Id, Text};
use crate::exception::cxx_library::CxxLibrary;
use crate::exception::personality::{Visit, handler_lost};
use crate::exception::thrown::{Thrown, object_of, retain_if_counted};
use crate::exception::unwinder::{Actions, Exception, HANDLER_FOUND, Reason};
use crate::exception::{boxing, callbacks, throw_object};

/// The name that clang gives to the type in `@catch (id)`.
pub(super) const ANY_OBJECT: Text = Text::new(c"@id");

/// Whether a clause for the named type catches the object.
pub(super) fn clause_catches(name: Text, object: Id) -> bool {
    name == ANY_OBJECT || callbacks::matches(name, object)
}

/// Clang compiles `@finally` as a clause that catches everything, so it runs for any language's
/// exception.
///
/// # Safety
/// The unwinder must be visiting a frame of clang's Objective-C, and must be given the result.
pub unsafe fn objc(visit: Visit) -> Reason {
    let thrown = object_of(visit.exception);
    let box_class = Cell::new(None);
    let catches = |name: Option<Text>| match (name, thrown) {
        (None, _) => true,
        (Some(name), Some(object)) => clause_catches(name, object),
        (Some(_), None) if visit.is(Actions::FORCED) => false,
        (Some(name), None) => {
            box_class.set(boxing::class_for(visit.exception).filter(|class| class.name == name));
            box_class.get().is_some()
        }
    };
    // SAFETY: a handler is entered only once the unwinder has finished with the exception.
    let boxed = |class| unsafe { boxing::substitute(class, visit.exception) };
    let enter = || box_class.get().map_or(visit.exception, boxed).address();
    // SAFETY: these tables name types by C strings, and the handlers expect an exception.
    let reason = unsafe { visit.answer(catches, enter) };
    visit.retain_object_if_found(reason)
}

/// Objective-C++ has the tables of C++, and its handlers call the C++ library. So that library
/// makes each decision, and sees a thrown object wrapped in a C++ exception.
///
/// # Safety
/// The unwinder must be visiting a frame of clang's Objective-C++, and must be given the result.
pub unsafe fn objcxx(visit: Visit) -> Reason {
    let Visit { actions, exception, context } = visit;
    let Some(library) = CxxLibrary::near(context.call_site()) else {
        // SAFETY: code that links without a C++ library has only cleanups, so it names no types.
        return unsafe { visit.answer(|_| false, || 0) };
    };
    restart_bare_rethrow(library, exception);
    let may_catch = visit.is(Actions::SEARCH | Actions::HANDLER_FRAME);
    let Some(object) = Thrown::of(&exception).filter(|_| may_catch).map(Thrown::object) else {
        // SAFETY: the frame has a C++ table, and these are the unwinder's own arguments.
        return unsafe { library.ask(actions, exception, context) };
    };
    let wrapped = library.wrap(object);
    // SAFETY: the frame has a C++ table, and a search does not change the frame.
    let reason = unsafe { library.ask(Actions::SEARCH, wrapped, context) };
    visit.retain_object_if_found(reason);
    if visit.is(Actions::SEARCH) {
        // SAFETY: `wrap` made this exception, and only the finished search has seen it.
        unsafe { library.discard(wrapped) };
        return reason;
    }
    if reason != HANDLER_FOUND {
        handler_lost();
    }
    // SAFETY: this frame catches the exception, so the unwinder has no more use for it. The
    // wrapper is in flight in its place when the library enters the handler.
    unsafe {
        library.substitute(wrapped, object.and_then(retain_if_counted), exception);
        library.ask(actions, wrapped, context)
    }
}

/// At the end of `@finally`, clang passes the caught exception straight to the unwinder, without
/// telling the C++ library. The library would free it in flight, and nothing would report it if it
/// went uncaught. So this abandons such a throw, and starts a proper one.
fn restart_bare_rethrow(library: CxxLibrary, exception: Exception) {
    if library.caught() != Some(exception) {
        return;
    }
    match object_of(exception) {
        Some(object) => throw_object(object),
        // SAFETY: `caught` has just returned this exception.
        None => unsafe { library.rethrow_caught() },
    }
}
