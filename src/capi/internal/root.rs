//! What `NSObject`'s methods do, for a root class of the program's own.

use std::ffi::c_void;
use std::ptr;

use crate::capi::*;
use crate::memory::{self, unoverridden};
use crate::sys::fatal;

/// Adds a reference to the runtime's count, with no message, and returns the object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootRetain(obj: id) -> id {
    unoverridden::retain(obj?)
}

/// Takes a reference from the runtime's count. The last one sends `dealloc`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootRelease(obj: id) {
    if let Some(object) = obj {
        // SAFETY: the C caller gives up a reference.
        unsafe { unoverridden::release(object) };
    }
}

/// Takes a reference from the runtime's count, and returns true for the last one. The object is
/// then being deallocated, and the caller must send it `dealloc`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootReleaseWasZero(obj: id) -> bool {
    // SAFETY: the C caller gives up a reference.
    obj.is_some_and(|object| unsafe { unoverridden::release_without_dealloc(object) })
}

/// Adds a reference to the runtime's count, unless the object is being deallocated.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootTryRetain(obj: id) -> bool {
    obj.is_some_and(unoverridden::try_retain)
}

/// Whether the last reference in the runtime's count has gone.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootIsDeallocating(obj: id) -> bool {
    obj.is_some_and(memory::root_is_dying)
}

/// Hands a reference to this thread's innermost pool, which will release it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootAutorelease(obj: id) -> id {
    // SAFETY: the C caller gives a reference to the pool.
    unsafe { memory::root_autorelease(obj?) }
}

/// The runtime's count of references; `SIZE_MAX` for an object that cannot die.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootRetainCount(obj: id) -> usize {
    obj.map_or(0, unoverridden::retain_count)
}

/// For `+alloc`: sends `allocWithZone:` with no zone.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootAlloc(cls: Class) -> id {
    // SAFETY: the C caller passes a class or Nil.
    unsafe { objc_allocWithZone(cls) }
}

/// For `+allocWithZone:`: a zeroed instance that the caller owns. The zone is ignored.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootAllocWithZone(cls: Class, _zone: *mut c_void) -> id {
    // SAFETY: the C caller passes a class or Nil.
    unsafe { class_createInstance(cls, 0) }
}

/// For `-init`: returns the object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootInit(obj: id) -> id {
    obj
}

/// For `-dealloc`: destructs the object and frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootDealloc(obj: id) {
    // SAFETY: the C caller has finished with the object.
    unsafe { object_dispose(obj) };
}

/// For `-finalize`, which only a garbage collector may send. Aborts, unless the object is nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootFinalize(obj: id) {
    if let Some(object) = obj {
        fatal(format_args!("-[{} finalize] was sent with no garbage collector", object.class()));
    }
}

/// For `-zone`: NULL, which stands for the only zone.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootZone(obj: id) -> *mut c_void {
    _ = obj;
    ptr::null_mut()
}

/// For `-hash`: the object's address.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootHash(obj: id) -> usize {
    obj.map_or(0, Object::address)
}
