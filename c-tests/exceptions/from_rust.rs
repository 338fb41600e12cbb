//! Rust's `main` catches every exception and aborts. The suite checks that the reason is shown.

use std::ffi::{c_char, c_void};

unsafe extern "C-unwind" {
    fn objc_getClass(name: *const c_char) -> *mut c_void;
    fn sel_registerName(name: *const c_char) -> *mut c_void;
    fn objc_msgSend(receiver: *mut c_void, selector: *mut c_void) -> *mut c_void;
}

fn main() {
    // SAFETY: `new` takes nothing and returns an object, and nothing implements `fly`.
    unsafe {
        let class = objc_getClass(c"NSObject".as_ptr());
        let object = objc_msgSend(class, sel_registerName(c"new".as_ptr()));
        objc_msgSend(object, sel_registerName(c"fly".as_ptr()));
    }
}
