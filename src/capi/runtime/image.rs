//! The images that classes come from.

use std::ffi::{c_char, c_uint};

use crate::capi::convert::*;
use crate::capi::*;
use crate::loader::{image, names};

/// Asked for the image of a class. It stores a path and returns YES, or calls the hook that it
/// replaced.
pub type objc_hook_getImageName =
    Option<unsafe extern "C-unwind" fn(cls: Class, outImageName: *mut *const c_char) -> BOOL>;

/// Told of an image, by the address of its ELF header.
pub type objc_func_loadImage = Option<unsafe extern "C-unwind" fn(header: ImageHeader)>;

/// Calls `func` for each image that holds Objective-C: at once for those that are loaded, and for a
/// later one before its `+load` methods.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_addLoadImageFunc(func: objc_func_loadImage) {
    answer(|| given(func, "function").map(image::observe))
}

/// The path of the program or library that defines the class; NULL for a class made at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getImageName(cls: Class) -> CText {
    names::image_name(cls?)
}

/// The paths of all images that hold Objective-C, in a list that ends in NULL. Release it with
/// `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyImageNames(outCount: Option<&mut c_uint>) -> *mut CText {
    copy_handles(Some(names::image_names()), outCount)
}

/// The names of the classes in the image with this path, in a list that ends in NULL. Release it
/// with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyClassNamesForImage(
    image: CText,
    outCount: Option<&mut c_uint>,
) -> *mut CText {
    copy_handles(image.map(names::class_names), outCount)
}

/// Installs a hook for `class_getImageName`. `*outOldValue` gets the hook to chain to, before the
/// new one can run.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setHook_getImageName(
    newValue: objc_hook_getImageName,
    mut outOldValue: Option<&mut objc_hook_getImageName>,
) {
    answer(|| {
        names::set_hook(given(newValue, "hook")?, |old| {
            give(outOldValue.as_deref_mut(), Some(old))
        });
        Ok(())
    })
}
