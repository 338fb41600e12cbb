//! Classes, their methods and selectors.

use std::ffi::{c_char, c_uint};

use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::block_classes;
use crate::selector::Selector;

/// Like `objc_allocateClassPair`, in two pieces of the caller's memory of `OBJC_MAX_CLASS_SIZE`
/// bytes each. They stay the caller's after `objc_disposeClassPair`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_initializeClassPair(
    superclass: Class,
    name: CText,
    cls: RawClass,
    metacls: RawClass,
) -> Class {
    answer(|| {
        let name = given(name, "class name")?;
        // SAFETY: the C caller's memory is large enough, and lasts as long as the class.
        unsafe { block_classes::initialize_pair(superclass, name, [cls, metacls]) }.map(Some)
    })
}

/// The selector of this name, or NULL if none has been registered.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_lookUpByName(name: CText) -> SEL {
    Some(Selector::find(name?)?.into())
}

/// The selector, IMP and types of each method. An array that is null gives nulls.
///
/// # Safety
/// Each array must be null or have `count` elements, for as long as the result is used.
unsafe fn rows(
    names: *const SEL,
    imps: *const IMP,
    types: *const CText,
    count: u32,
) -> impl Iterator<Item = (SEL, IMP, CText)> {
    // SAFETY: the index is below `count`.
    (0..count as usize).map(move |index| unsafe {
        (
            if names.is_null() { None } else { *names.add(index) },
            if imps.is_null() { None } else { *imps.add(index) },
            if types.is_null() { None } else { *types.add(index) },
        )
    })
}

/// `class_addMethod` for each of `count` methods. Returns the selectors of those that were not
/// added, in a list that ends in NULL; NULL if all were. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_addMethodsBulk(
    cls: Class,
    names: *const SEL,
    imps: *const IMP,
    types: *mut *const c_char,
    count: u32,
    outFailedCount: Option<&mut c_uint>,
) -> *mut SEL {
    let mut failed = Vec::new();
    // SAFETY: the C caller's arrays each have `count` elements, of the types that are declared.
    unsafe {
        for (name, imp, types) in rows(names, imps, types.cast(), count) {
            if class_addMethod(cls, name, imp, types) == 0 {
                failed.push(name);
            }
        }
    }
    copy_list(failed.into_iter(), outFailedCount)
}

/// `class_replaceMethod` for each of `count` methods.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_replaceMethodsBulk(
    cls: Class,
    names: *const SEL,
    imps: *const IMP,
    types: *mut *const c_char,
    count: u32,
) {
    // SAFETY: the C caller's arrays each have `count` elements, of the types that are declared.
    unsafe {
        for (name, imp, types) in rows(names, imps, types.cast(), count) {
            class_replaceMethod(cls, name, imp, types);
        }
    }
}
