//! The personality routines of clang's Objective-C and Objective-C++.

use crate::abi::Text;
use crate::exception::cxx_library::CxxLibrary;
use crate::exception::personality::Visit;
use crate::exception::throw_object;
use crate::exception::thrown::object_of;
use crate::exception::unwinder::{Exception, Reason};
use crate::loader::clause::{answer_as_cxx, answer_as_objc};

/// # Safety
/// The unwinder must be visiting a frame of clang's Objective-C, and must be given the result.
pub unsafe fn objc(visit: Visit) -> Reason {
    // SAFETY: these tables name types by C strings.
    unsafe { answer_as_objc(visit, |name: Text| name) }
}

/// # Safety
/// The unwinder must be visiting a frame of clang's Objective-C++, and must be given the result.
pub unsafe fn objcxx(visit: Visit) -> Reason {
    let Some(library) = CxxLibrary::near(visit.site().address) else {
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
fn restart_bare_rethrow(library: &CxxLibrary, exception: Exception) {
    if library.caught() != Some(exception) {
        return;
    }
    match object_of(exception) {
        Some(object) => throw_object(object),
        // SAFETY: `caught` has just returned this exception.
        None => unsafe { library.rethrow_caught() },
    }
}
