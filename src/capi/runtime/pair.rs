//! Making and disposing of classes.

use crate::capi::convert::*;
use crate::capi::*;
use crate::change;
use crate::model::pair;

/// A new class and its metaclass, to be filled in and then registered. `superclass` is Nil for a
/// root class. Returns Nil if the name is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_allocateClassPair(
    superclass: Class,
    name: CText,
    extraBytes: usize,
) -> Class {
    answer(|| pair::allocate(superclass, given(name, "class name")?, extraBytes).map(Some))
}

/// Makes a class from `objc_allocateClassPair` ready for use. Its ivars are then fixed.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_registerClassPair(cls: Class) {
    answer(|| pair::register(given(cls, "class")?))
}

/// A registered copy of a class, which shares its metaclass.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_duplicateClass(
    original: Class,
    name: CText,
    extraBytes: usize,
) -> Class {
    answer(|| {
        pair::duplicate(given(original, "class")?, given(name, "class name")?, extraBytes).map(Some)
    })
}

/// Frees a class made at run time, and ends its hooks. It must have no instances. One that has
/// subclasses is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_disposeClassPair(cls: Class) {
    // SAFETY: the C caller has finished with the class and its instances.
    answer(|| unsafe { change::dispose_class(given(cls, "class")?) })
}
