//! The personality routine of GCC's Objective-C.
//!
//! GCC's handlers receive the object itself, so they cannot catch another language's exception.
//! They never report their end, so the exception is deleted as the handler begins. Like GCC's own
//! runtime, this does not retain an object that is thrown straight to such a handler.

use crate::abi::{Object, Text};
use crate::exception::personality::Visit;
use crate::exception::thrown::{Thrown, object_of, retain_if_counted};
use crate::exception::unwinder::Reason;
use crate::exception::{callbacks, cxx};

/// # Safety
/// The unwinder must be visiting a frame of GCC's Objective-C, and must be given the result.
pub unsafe fn objc(visit: Visit) -> Reason {
    let thrown = object_of(visit.exception);
    let catches = |name: Option<Text>| {
        thrown.is_some_and(|object| name.is_none_or(|name| callbacks::matches(name, object)))
    };
    let enter = || {
        let object = thrown.flatten();
        // The exception may own the last reference, and the object must outlive the exception.
        if Thrown::of(&visit.exception).is_none_or(Thrown::has_retained_object)
            && let Some(reference) = object.and_then(retain_if_counted)
        {
            reference.autorelease();
        }
        // SAFETY: the exception has reached its handler, which uses only the object.
        unsafe { cxx::delete(visit.exception) };
        object.map_or(0, Object::address)
    };
    // SAFETY: GCC's tables name classes by C strings, and its handlers expect the object.
    unsafe { visit.answer(catches, enter) }
}
