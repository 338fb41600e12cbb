//! Gives libdispatch's worker threads autorelease pools, through the two variables that it exports
//! for a Foundation to set.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Relaxed, Release};

use crate::loader::symbols;
use crate::memory::pool;

extern "C-unwind" fn begin() -> *mut c_void {
    pool::push()
}

/// A worker that was busy as the variables were set gives null.
unsafe extern "C-unwind" fn end(token: *mut c_void) {
    // SAFETY: libdispatch gives each token back once, on the thread that got it.
    unsafe { pool::pop(token) }
}

/// For the libdispatch that every image sees, or else that of the image with this address.
pub fn supply_pools(image: Option<*const c_void>) {
    // The end comes first, so that no pool is begun and left open.
    let functions = [
        ("_dispatch_end_NSAutoReleasePool", end as *mut c_void),
        ("_dispatch_begin_NSAutoReleasePool", begin as *mut c_void),
    ];
    for (name, function) in functions {
        let global = NonNull::new(symbols::exported(name));
        let Some(variable) = global.or_else(|| symbols::linked_to(image?, name)) else { return };
        // SAFETY: the symbol is an aligned variable for a function of that type.
        let variable = unsafe { AtomicPtr::from_ptr(variable.as_ptr().cast()) };
        // A function of the program's own stays.
        _ = variable.compare_exchange(ptr::null_mut(), function, Release, Relaxed);
    }
}
