//! Asks the dynamic linker which definition of a symbol is in force. That takes its lock, so none
//! of the runtime's may be held.

use std::ffi::{CString, c_void};
use std::fmt::Display;
use std::ptr::{self, NonNull};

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
fn find_under(path: Option<Text>, symbol: impl Display) -> Option<NonNull<c_void>> {
    let (path, flags) =
        (path.map_or(ptr::null(), Text::as_ptr), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
    // SAFETY: the call loads nothing, and the handle is used only until it is closed.
    unsafe {
        let handle = libc::dlopen(path, flags);
        if handle.is_null() {
            libc::dlerror();
            return None;
        }
        let address = find(handle, symbol);
        libc::dlclose(handle);
        NonNull::new(address)
    }
}

/// The definition in the very library that holds `neighbour`, even if another is in force. This runs
/// the library's constructors, if they have not begun.
pub fn defined_beside<T>(neighbour: *const T, symbol: impl Display) -> Option<NonNull<c_void>> {
    let (addresses, path) = image::extent(neighbour.cast())?;
    find_under(Some(path), symbol).filter(|found| addresses.contains(&found.addr().get()))
}

/// Runs the constructors of the library that defines the symbol, if they have not begun.
pub fn start_library_of(symbol: &str) {
    let address = exported(symbol);
    if !address.is_null() && !image::is_program(address) {
        defined_beside(address, symbol);
    }
}

/// The first definition in the program and the libraries that every image sees.
pub fn global(symbol: &str) -> Option<NonNull<c_void>> {
    find_under(None, symbol)
}

/// Whether the symbol is in the program, or in a library that every image sees.
pub fn is_global(symbol: &str) -> bool {
    global(symbol).is_some()
}

/// Whether the symbol is in the image that holds `address`, or in a library that it is linked to.
pub fn is_linked_to(address: *const c_void, symbol: &str) -> bool {
    linked_to(address, symbol).is_some()
}

/// The first definition in the image that holds `address` and the libraries that it is linked to.
pub fn linked_to(address: *const c_void, symbol: &str) -> Option<NonNull<c_void>> {
    find_under(
        image::extent(address).map(|(_, name)| name).filter(|name| name.first_byte() != 0),
        symbol,
    )
}
