//! Modules, classes by name, and the forwarding hooks.

use std::ffi::{c_char, c_void};

use crate::capi::*;
use crate::loader::gcc::{self, classes};
use crate::sys::fatal;

/// Asked for a class that is not registered, by every look-up but `objc_lookUpClass`.
pub type objc_get_unknown_class_handler =
    Option<unsafe extern "C-unwind" fn(name: *const c_char) -> Class>;

/// If set, it is called for each class and category that GCC compiled, after its `+load`. The
/// category is NULL for a class.
#[unsafe(no_mangle)]
pub static mut _objc_load_callback: Option<
    unsafe extern "C-unwind" fn(cls: Class, category: *const c_void),
> = None;

/// If set, it is asked each time for the IMP of a message that has no method. NULL declines.
#[unsafe(no_mangle)]
pub static mut __objc_msg_forward2: Option<
    unsafe extern "C-unwind" fn(receiver: id, sel: SEL) -> IMP,
> = None;

/// If set, it is asked for the IMP of a message that has no method, when `__objc_msg_forward2` is
/// unset or declines. NULL declines.
#[unsafe(no_mangle)]
pub static mut __objc_msg_forward: Option<unsafe extern "C-unwind" fn(sel: SEL) -> IMP> = None;

/// Registers an object file, whose constructor calls this. Another version of the ABI aborts.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn __objc_exec_class(module: *mut c_void) {
    if let Some(Err(error)) =
        // SAFETY: the compiler passes its module, once.
        unsafe { module.cast::<gcc::Module>().as_ref().map(|it| gcc::load(it)) }
    {
        fatal(error)
    }
}

/// What a class's name compiles to. Like `objc_getRequiredClass`, it aborts if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_get_class(name: CText) -> Class {
    name.map(classes::required)
}

/// The metaclass of the class of this name. It aborts if there is no such class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_get_meta_class(name: CText) -> Class {
    Some(classes::required(name?).metaclass())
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
    classes::set_handler(handler)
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
