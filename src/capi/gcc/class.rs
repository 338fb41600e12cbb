//! Modules, and classes by name.

use std::ffi::{c_char, c_void};

use crate::capi::*;
use crate::compat::gcc::{self, class_names};
use crate::loader::gcc::records::Module;
use crate::sys::fatal;

/// Asked for a class that is not registered, by every look-up but `objc_lookUpClass`.
pub type objc_get_unknown_class_handler =
    Option<unsafe extern "C-unwind" fn(name: *const c_char) -> Class>;

/// Registers an object file, whose constructor calls this. A second call does nothing, and another
/// version of the ABI aborts.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn __objc_exec_class(module: *mut c_void) {
    crate::startup::start();
    // SAFETY: the compiler passes its module.
    let outcome = unsafe { module.cast::<Module>().as_ref().map(|it| gcc::load_module(it)) };
    if let Some(Err(error)) = outcome {
        fatal(error)
    }
}

/// What a class's name compiles to. Like `objc_getRequiredClass`, it aborts if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_get_class(name: CText) -> Class {
    name.map(class_names::required)
}

/// The metaclass of the class of this name. It aborts if there is no such class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_get_meta_class(name: CText) -> Class {
    Some(class_names::required(name?).current_metaclass())
}

/// An old name for `objc_getClass`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_lookup_class(name: CText) -> Class {
    // SAFETY: the C caller's name is NULL or a C string.
    unsafe { objc_getClass(name) }
}

/// Installs the handler that is asked for unregistered classes, and returns the old one. NULL
/// removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setGetUnknownClassHandler(
    handler: objc_get_unknown_class_handler,
) -> objc_get_unknown_class_handler {
    class_names::set_handler(handler)
}

/// Hides an ivar from the garbage collector. There is no collector, so it has no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_ivar_set_gcinvisible(
    cls: Class,
    name: CText,
    invisible: BOOL,
) {
    let _ = (cls, name, invisible);
}
