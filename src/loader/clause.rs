//! `@catch` clauses as clang emits them for any of its ABIs: each names a class. In Objective-C++
//! the name is in a `std::type_info`, which the C++ library asks.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use crate::abi::{Id, Object, Text};
use crate::exception::cxx_library::CxxLibrary;
use crate::exception::personality::{Visit, Visited, handler_lost};
use crate::exception::thrown::{object_of, retain_if_counted};
use crate::exception::type_info::TypeInfo;
use crate::exception::unwinder::{Actions, FATAL_PHASE1_ERROR, HANDLER_FOUND, Reason};
use crate::exception::{boxing, callbacks, cxx};

/// The name of the type in `@catch (id)`.
pub const ANY_OBJECT: Text = Text::new(c"@id");

/// Whether a clause for the named type catches the object.
fn clause_catches(name: Text, object: Id) -> bool {
    name == ANY_OBJECT || callbacks::matches(name, object)
}

/// If the clause catches the thrown value, this changes `value` to the object itself.
///
/// # Safety
/// `value` must point at a live value of the type `thrown`.
pub unsafe extern "C-unwind" fn do_catch(
    clause: &TypeInfo,
    thrown: *const TypeInfo,
    value: &mut *mut c_void,
) -> bool {
    // SAFETY: the C++ library passes the thrown value together with its type.
    let Some(object) = (unsafe { cxx::object_in(*value, thrown) }) else { return false };
    let is_caught = clause_catches(clause.name, object);
    if is_caught {
        *value = object.map_or(ptr::null_mut(), Object::as_ptr);
    }
    is_caught
}

/// Clang compiles `@finally` as a clause that catches everything, so it runs for any language's
/// exception.
///
/// # Safety
/// The unwinder must be visiting a frame whose types are `T`s and whose handlers call
/// `objc_begin_catch`, and must be given the result.
pub unsafe fn answer_as_objc<T>(visit: Visit, name_of: impl Fn(T) -> Text) -> Reason {
    let thrown = object_of(visit.exception);
    let box_class = Cell::new(None);
    let catches = |clause: Option<T>| match (clause.map(&name_of), thrown) {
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
    // SAFETY: the types are `T`s, and the handlers expect an exception.
    let reason = unsafe { visit.answer(catches, enter) };
    visit.retain_object_if_found(reason)
}

/// Objective-C++ has the tables of C++, and its handlers call the C++ library. So that library
/// makes each decision, and sees a thrown object wrapped in an exception of its own.
///
/// # Safety
/// The unwinder must be visiting a frame with a C++ table, and must be given the result.
pub unsafe fn answer_as_cxx(library: &CxxLibrary, visit: Visit) -> Reason {
    let Visit { actions, exception, frame: Visited::ByUnwinder(context) } = visit else {
        return FATAL_PHASE1_ERROR;
    };
    let may_catch = visit.is(Actions::SEARCH | Actions::HANDLER_FRAME);
    let is_own = || cxx::library_of(exception).is_some_and(|it| ptr::eq(it, library));
    let Some(object) = object_of(exception).filter(|_| may_catch && !is_own()) else {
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
