//! Asks the dynamic linker which definition of a symbol is in force. That takes its lock, so none
//! of the runtime's may be held.

use std::ffi::{CString, c_void};
use std::fmt::Display;
use std::ptr;

use super::image;
use crate::abi::Text;

/// # Safety
/// `scope` must be a handle that `dlsym` takes.
unsafe fn find(scope: *mut c_void, symbol: impl Display) -> *mut c_void {
    let symbol = CString::new(symbol.to_string()).unwrap_or_default();
    // SAFETY: the handle is valid and the name is a C string. Reading the error keeps it from the
    // program.
    unsafe {
        let address = libc::dlsym(scope, symbol.as_ptr());
        libc::dlerror();
        address
    }
}

/// The address that a reference from the runtime would be bound to, or null.
pub fn exported(symbol: impl Display) -> *mut c_void {
    // SAFETY: this handle is always valid.
    unsafe { find(libc::RTLD_DEFAULT, symbol) }
}

/// With no path, this searches the program and the libraries that every image sees.
fn is_defined_under(path: Option<Text>, symbol: &str) -> bool {
    let (path, flags) =
        (path.map_or(ptr::null(), Text::as_ptr), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
    // SAFETY: the call loads nothing, and the handle is used only until it is closed.
    unsafe {
        let handle = libc::dlopen(path, flags);
        if handle.is_null() {
            libc::dlerror();
            return false;
        }
        let is_defined = !find(handle, symbol).is_null();
        libc::dlclose(handle);
        is_defined
    }
}

/// Whether the symbol is in the program, or in a library that every image sees.
pub fn is_global(symbol: &str) -> bool {
    is_defined_under(None, symbol)
}

/// Whether the symbol is in the image that holds `address`, or in a library that it is linked to.
pub fn is_linked_to(address: *const c_void, symbol: &str) -> bool {
    is_defined_under(
        image::extent(address).map(|(_, name)| name).filter(|name| name.first_byte() != 0),
        symbol,
    )
}
