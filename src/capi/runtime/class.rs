//! A class's own fields.

use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;

use crate::capi::convert::*;
use crate::capi::*;
use crate::{change, dispatch};

/// The class's name; "nil" for Nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getName(cls: Class) -> CText {
    text_or(cls.map(|cls| cls.name), c"nil")
}

/// Whether this is a metaclass.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_isMetaClass(cls: Class) -> BOOL {
    cls.is_some_and(|cls| cls.is_meta()).into()
}

/// The superclass; Nil for a root class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getSuperclass(cls: Class) -> Class {
    cls?.superclass()
}

/// Moves a class under another, and returns the old superclass. Its ivars stay where they are.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_setSuperclass(cls: Class, newSuper: Class) -> Class {
    answer(|| change::set_superclass(given(cls, "class")?, given(newSuper, "superclass")?))
}

/// The number that `class_setVersion` stored, or zero.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getVersion(cls: Class) -> c_int {
    cls.map_or(0, |cls| cls.version.load(Relaxed) as c_int)
}

/// Stores a number that the runtime itself does not use.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_setVersion(cls: Class, version: c_int) {
    answer(|| {
        given(cls, "class")?.version.store(version as u32, Relaxed);
        Ok(())
    })
}

/// The size of an instance, in whole words.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getInstanceSize(cls: Class) -> usize {
    cls.map_or(0, |cls| cls.instance_size())
}

/// Empties the method caches of a class and its subclasses, or for Nil of every class. No program
/// needs to.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_flush_caches(cls: Class) {
    dispatch::flush_caches(cls)
}
