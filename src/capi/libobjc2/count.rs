//! The runtime's count of an object, for a root class to build its own methods on. None of these
//! sends `retain` or `release`.

use std::ffi::c_ulong;

use crate::capi::*;
use crate::memory::{self, death, pool};

/// Adds one to the runtime's count, and returns the object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_retain_fast_np(obj: id) -> id {
    memory::root_retain(obj?)
}

/// Takes one from the runtime's count, and sends `dealloc` after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_release_fast_np(obj: id) {
    if let Some(object) = obj {
        // SAFETY: the C caller gives up a reference.
        unsafe { memory::root_release(object) };
    }
}

/// Takes one from the runtime's count. Returns YES for the last; the caller then sends `dealloc`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_release_fast_no_destroy_np(obj: id) -> BOOL {
    // SAFETY: the C caller gives up a reference.
    obj.is_some_and(|object| unsafe { death::release_without_dealloc(object) }).into()
}

/// The runtime's count of the object, which is 0 once it is being deallocated.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getRetainCount_np(obj: id) -> usize {
    obj.map_or(0, memory::retain_count)
}

/// Sets every weak variable that points at the object to nil. Returns NO, and does nothing, if the
/// runtime counts the object and it is not being deallocated.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_delete_weak_refs(obj: id) -> BOOL {
    obj.is_some_and(death::end_weak_references).into()
}

/// How many references all of this thread's pools hold.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_arc_autorelease_count_np() -> c_ulong {
    pool::count(None) as c_ulong
}

/// How many references to the object all of this thread's pools hold.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_arc_autorelease_count_for_object_np(obj: id) -> c_ulong {
    obj.map_or(0, |object| pool::count(Some(object))) as c_ulong
}
