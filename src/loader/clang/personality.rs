//! The personality routines of clang's Objective-C and Objective-C++.

use std::cell::Cell;

use crate::abi::Text;
use crate::exception::cxx_library::CxxLibrary;
use crate::exception::personality::Visit;
use crate::exception::thrown::object_of;
use crate::exception::unwinder::{Actions, Exception, Reason};
use crate::exception::{boxing, throw_object};
use crate::loader::clause::{answer_as_cxx, clause_catches};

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

/// # Safety
/// The unwinder must be visiting a frame of clang's Objective-C++, and must be given the result.
pub unsafe fn objcxx(visit: Visit) -> Reason {
    let Some(library) = CxxLibrary::near(visit.context.call_site()) else {
        // SAFETY: code that links without a C++ library has only cleanups, so it names no types.
        return unsafe { visit.answer(|_: Option<Text>| false, || 0) };
    };
    restart_bare_rethrow(library, visit.exception);
    // SAFETY: the unwinder is visiting a frame with a C++ table, and gets the result.
    unsafe { answer_as_cxx(library, visit) }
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
