//! Plays the part of GCC's runtime: the classes and services that its programs expect.

pub mod class_names;
pub mod encoding;
pub mod mutex;
mod root;
pub mod selectors;
pub mod thread;
pub mod variables;

use std::ffi::c_void;

use crate::loader::apple;
use crate::loader::gcc::module;
use crate::loader::gcc::records::Module;
use crate::sys::Result;

/// # Safety
/// `module` must be the compiler's.
pub unsafe fn load_module(module: &Module) -> Result<()> {
    super::conflicts::check_gcc_module(std::ptr::from_ref(module).cast());
    super::weak_collections::bind_in(std::ptr::from_ref(module).cast());
    root::install_once();
    // SAFETY: the module is the compiler's.
    unsafe { module::load(module, super::class_loaded) }?;
    apple::resume(super::class_loaded);
    Ok(())
}

/// Lets the modules of the image that holds `address` build on the built-in classes.
pub fn use_built_in_classes(address: *const c_void) {
    module::use_built_in_classes(address, super::class_loaded);
    apple::resume(super::class_loaded);
}
