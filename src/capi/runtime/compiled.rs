//! What code compiled by clang calls.

use std::ffi::c_void;

use crate::capi::convert::*;
use crate::capi::*;
use crate::dispatch::{self, send};
use crate::loader::clang;
use crate::selector::known;

/// Loads an image compiled with `-fobjc-runtime=gnustep-2.x`. Its constructor calls this.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn __objc_load(sections: *mut c_void) {
    // SAFETY: the compiler emitted the record, in an image that the loader keeps.
    let sections = unsafe { sections.cast::<clang::Sections>().as_ref() };
    crate::startup::start();
    answer(|| given(sections, "image").map(crate::compat::load_image))
}

/// `[cls alloc]`.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_alloc(cls: Class) -> id {
    // SAFETY: `+alloc` takes no arguments and returns an object.
    unsafe { send(cls?.into(), known::ALLOC, ()) }
}

/// `[cls allocWithZone:NULL]`.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_allocWithZone(cls: Class) -> id {
    // SAFETY: `+allocWithZone:` takes one pointer and returns an object.
    unsafe { send(cls?.into(), known::ALLOC_WITH_ZONE, (std::ptr::null::<c_void>(),)) }
}

/// `[[cls alloc] init]`.
/// cbindgen:postfix=OBJC_RETURNS_RETAINED
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_alloc_init(cls: Class) -> id {
    // SAFETY: `+alloc` and `-init` take no arguments and return an object.
    unsafe { send(send::<id>(cls?.into(), known::ALLOC, ())?, known::INIT, ()) }
}

/// Runs `+initialize` for the class, or the object's class, unless it has run. A direct class
/// method calls this.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_send_initialize(object: id) {
    if let Some(object) = object {
        dispatch::initialize(object.class());
    }
}

/// Makes `cls` the class of every pointer whose low three bits are `tag`, from 1 to 7. Each tag can
/// be registered once. Clang gives tag 4 to short string literals.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_registerSmallObjectClass_np(cls: Class, tag: usize) -> BOOL {
    succeeds(|| crate::model::registry::take_tag(given(cls, "class")?, tag))
}
