//! Common messages as functions, weak variables and monitors.

use crate::capi::*;
use crate::dispatch::send;
use crate::memory::monitor;
use crate::selector::known;

/// `[cls new]`.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_opt_new(cls: Class) -> id {
    // SAFETY: `+new` takes no arguments and returns an object.
    unsafe { send(cls?.into(), known::NEW, ()) }
}

/// `[obj self]`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_opt_self(obj: id) -> id {
    // SAFETY: `self` takes no arguments and returns an object.
    unsafe { send(obj?, known::SELF, ()) }
}

/// `[obj class]`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_opt_class(obj: id) -> Class {
    // SAFETY: `class` takes no arguments and returns a class.
    unsafe { send(obj?, known::CLASS, ()) }
}

/// `[obj isKindOfClass:cls]`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_opt_isKindOfClass(obj: id, cls: Class) -> BOOL {
    // SAFETY: `isKindOfClass:` takes a class and returns a BOOL.
    obj.map_or(0, |object| unsafe { send(object, known::IS_KIND_OF_CLASS, (cls,)) })
}

/// `[obj respondsToSelector:sel]`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_opt_respondsToSelector(obj: id, sel: SEL) -> BOOL {
    // SAFETY: `respondsToSelector:` takes a selector and returns a BOOL.
    obj.map_or(0, |object| unsafe { send(object, known::RESPONDS_TO_SELECTOR, (sel,)) })
}

/// `class_getMethodImplementation` for the object's class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getMethodImplementation(obj: id, name: SEL) -> IMP {
    // SAFETY: the C caller passes an object and a selector, or NULL for either.
    unsafe { class_getMethodImplementation(Some(obj?.class()), name) }
}

/// `class_getMethodImplementation_stret` for the object's class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getMethodImplementation_stret(obj: id, name: SEL) -> IMP {
    // SAFETY: the C caller passes an object and a selector, or NULL for either.
    unsafe { class_getMethodImplementation_stret(Some(obj?.class()), name) }
}

/// Another name for `objc_storeWeak`, which stores nil for an object that is being deallocated or
/// allows no weak references. Returns what it stored.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_storeWeakOrNil(location: *mut id, obj: id) -> id {
    // SAFETY: the C caller passes NULL or the address of a weak variable.
    unsafe { convert::weak(location) }?.store(obj)
}

/// Another name for `objc_initWeak`, which stores nil for an object that is being deallocated or
/// allows no weak references. Returns what it stored.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_initWeakOrNil(location: *mut id, value: id) -> id {
    // SAFETY: the C caller passes NULL or an aligned word, which `init` writes before reading.
    unsafe { convert::weak(location) }?.init(value)
}

/// Takes the object's recursive lock, unless another thread holds it. Returns YES for nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_sync_try_enter(obj: id) -> BOOL {
    obj.is_none_or(monitor::try_enter).into()
}
