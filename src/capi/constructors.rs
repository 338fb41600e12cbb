//! What the constructors in the headers call, before any constructor of the program's. The headers
//! refer to these weakly and do not declare them.

use std::ffi::c_void;

use crate::compat;
use crate::exception::unwinder::{self, Backtrace};

/// Is called for each file of Objective-C, with its image's `_Unwind_Backtrace`. For GCC's ABI,
/// `load_module` is the constructor that registers the file.
#[unsafe(no_mangle)]
extern "C-unwind" fn __objrt_prepare_file(
    backtrace: Option<Backtrace>,
    load_module: Option<extern "C-unwind" fn()>,
) {
    backtrace.into_iter().for_each(unwinder::prime_other);
    load_module.into_iter().for_each(|load| load());
}

/// Says that the image which holds `address` has code for GCC's ABI that was compiled against the
/// built-in classes.
#[unsafe(no_mangle)]
extern "C-unwind" fn __objrt_use_built_in_classes(address: *const c_void) {
    crate::startup::start();
    compat::gcc::use_built_in_classes(address);
}
