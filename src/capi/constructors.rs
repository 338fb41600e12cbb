//! What the constructors in the headers call, before any constructor of the program's, and what the
//! code that `objrt-cc` links in calls. No header declares these for a program to call.

use std::ffi::c_void;

use super::arc::{objc_release, objc_retain};
use crate::abi::{Id, Object};
use crate::compat;
use crate::exception::unwinder::{self, Backtrace};
use crate::exception::{cxx_library, rival_unwinder};
use crate::loader::{apple, image};

/// Is called for each file of Objective-C, with its image's `_Unwind_Backtrace`. For GCC's ABI,
/// `load_module` is the constructor that registers the file.
#[unsafe(no_mangle)]
extern "C-unwind" fn __objrt_prepare_file(
    backtrace: Option<Backtrace>,
    load_module: Option<extern "C-unwind" fn()>,
) {
    if let Some(backtrace) = backtrace {
        unwinder::prime_other(backtrace);
        rival_unwinder::check(backtrace);
    }
    if let Some(load) = load_module {
        load();
    }
}

/// Is called for each file of Objective-C, with the C++ functions that its image is bound to.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objrt_use_cxx_library(table: Option<&cxx_library::Addresses>) {
    if let Some(table) = table {
        // SAFETY: the header has the linkers fill the table in.
        unsafe { cxx_library::note_user(table, || image::keep(table.as_ptr().cast())) };
    }
}

/// Says that the image which holds `address` has code for GCC's ABI that was compiled against the
/// built-in classes.
#[unsafe(no_mangle)]
extern "C-unwind" fn __objrt_use_built_in_classes(address: *const c_void) {
    crate::startup::start();
    compat::gcc::use_built_in_classes(address);
}

/// Is called for each file that was compiled for Apple's ABI. The first call loads its whole image.
#[unsafe(no_mangle)]
extern "C-unwind" fn __objrt_load_image(sections: Option<&'static apple::Sections>) {
    crate::startup::start();
    if let Some(sections) = sections {
        compat::load_apple_image(sections);
    }
}

/// Is called for an image that has the copies of `objc_retain` and `objc_release` from objrt-cc 0.1.
/// With null for an answer, they pass every call to the two functions below.
#[unsafe(no_mangle)]
extern "C-unwind" fn __objrt_header_map(_layout: *const u8) -> *const c_void {
    std::ptr::null()
}

/// `objc_retain`, by a name that the copy does not hide.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objrt_far_retain(value: Id) -> Id {
    // SAFETY: the caller was called as `objc_retain`.
    unsafe { objc_retain(value) }
}

/// `objc_release`, by a name that the copy does not hide.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn __objrt_far_release(value: Id) {
    // SAFETY: the caller was called as `objc_release`.
    unsafe { objc_release(value) }
}

/// Such an image does not load without this symbol.
#[unsafe(no_mangle)]
extern "C-unwind" fn __objrt_far_last_release(_: Object) {
    unreachable!("a copy that has no header map changes no count")
}
