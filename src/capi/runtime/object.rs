//! Instances.

use std::ffi::{c_uint, c_void};
use std::ptr;

use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::libobjc2::private_class;
use crate::exception::{enumeration, misuse};
use crate::memory::{Strong, birth, death, instances};
use crate::sys::{OrRecord, refusal};
use crate::{arch, change};

fn create(cls: Class, extra_bytes: usize) -> id {
    birth::create(given(cls, "class").or_record()?, extra_bytes).or_record()
}

/// # Safety
/// The object must have that many extra bytes.
unsafe fn copy(obj: id, extra_bytes: usize) -> id {
    // SAFETY: the object has the extra bytes.
    answer(|| unsafe { birth::copy(given(obj, "object")?, extra_bytes) }.map(Some))
}

/// A zeroed instance, with one reference that the caller owns.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_createInstance(cls: Class, extraBytes: usize) -> id {
    create(cls, extraBytes)
}

/// A zeroed instance, with one reference that the caller owns. The zone is ignored.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_createInstanceFromZone(
    cls: Class,
    idxIvars: usize,
    _zone: *mut c_void,
) -> id {
    create(cls, idxIvars)
}

/// Makes an instance in the caller's zeroed memory. End it with `objc_destructInstance`.
/// cbindgen:postfix=OBJC_ARC_UNAVAILABLE
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_constructInstance(cls: Class, bytes: *mut c_void) -> id {
    // SAFETY: the C caller's `bytes` is NULL, or zeroed memory with room for an instance.
    answer(|| unsafe { birth::construct_in_place(given(cls, "class")?, bytes) }.map(Some))
}

/// Runs `.cxx_destruct`, then ends the object's associations, hooks and weak references. Returns
/// its memory, which is not freed.
/// cbindgen:postfix=OBJC_ARC_UNAVAILABLE
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_destructInstance(obj: id) -> *mut c_void {
    let Some(obj) = obj else { return ptr::null_mut() };
    // SAFETY: the C caller has finished with the object.
    unsafe { death::destruct(obj) };
    obj.as_ptr()
}

/// Destructs an object and frees it, whatever its count. Returns nil.
/// cbindgen:postfix=OBJC_ARC_UNAVAILABLE
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_dispose(obj: id) -> id {
    // SAFETY: the C caller has finished with the object.
    unsafe { death::dispose(obj?) };
    None
}

/// A copy of the object and of `size` extra bytes, which the caller owns.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_copy(obj: id, size: usize) -> id {
    // SAFETY: the C caller's object has that many extra bytes.
    unsafe { copy(obj, size) }
}

/// A copy of the object and of `nBytes` extra bytes, which the caller owns. The zone is ignored.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_copyFromZone(
    anObject: id,
    nBytes: usize,
    _zone: *mut c_void,
) -> id {
    // SAFETY: the C caller's object has that many extra bytes.
    unsafe { copy(anObject, nBytes) }
}

/// The live instances of a class and its subclasses, in a list that ends in nil; or NULL for none.
/// Release each, and `free` the list. Other threads may be making and releasing objects, so an
/// instance may not yet have been sent `init`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_copyInstances(
    cls: Class,
    count: Option<&mut c_uint>,
) -> *mut UnretainedId {
    let found = given(cls, "class").or_record().map(instances::find).unwrap_or_default();
    copy_list(found.into_iter().map(|it| Some(Strong::into_raw(it))), count)
}

/// The object's actual class; for a class, its metaclass.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getClass(obj: id) -> Class {
    Some(private_class::class_of(obj?))
}

/// Gives the object another class, and returns the old one. The object keeps its own hooks.
/// A tagged value is refused, with `NSInvalidArgumentException` in a program that has Objective-C.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setClass(obj: id, cls: RawClass) -> RawClass {
    arch::with_return_address!(set_class, 2)
}

unsafe extern "C-unwind" fn set_class(obj: id, cls: RawClass, caller: usize) -> RawClass {
    // OCMock would go on to replace the methods of the value's own class.
    if let Some(value) = obj.filter(|it| it.is_tagged()) {
        misuse(refusal!("the tagged value {value:p} cannot be given another class"));
        return ptr::null_mut();
    }
    // SAFETY: the C caller gives a class that fits the object, or ends the object's life.
    answer(|| unsafe { change::set_class_for(caller, given(obj, "object")?, cls) })
}

/// Whether the object is a class or a metaclass.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_isClass(obj: id) -> BOOL {
    obj.and_then(Object::as_class).is_some().into()
}

/// Called when a collection changes inside `for (x in collection)`. Runs the handler, or raises.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_enumerationMutation(obj: id) {
    enumeration::mutated(obj)
}

/// Sets the handler that `objc_enumerationMutation` runs; NULL takes it away.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setEnumerationMutationHandler(
    handler: Option<unsafe extern "C-unwind" fn(obj: id)>,
) {
    enumeration::set_handler(handler)
}
