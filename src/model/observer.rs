//! Callbacks for classes and methods as they appear. They run with no lock held.

use std::ffi::c_void;

use super::Method;
use crate::abi::{Class, ClassFlags};
use crate::sys::hazard::Published;

#[derive(Clone, Copy)]
pub enum Callback {
    Class(unsafe extern "C-unwind" fn(Option<Class>, *mut c_void)),
    Method(unsafe extern "C-unwind" fn(Option<Class>, Option<Method>, *mut c_void)),
}

/// Each callback with the address of its context.
static OBSERVERS: Published<Vec<(Callback, usize)>> = Published::new();

pub fn add(callback: Callback, context: *mut c_void) {
    let mut lock = super::lock();
    // SAFETY: versions are retired under the lock, and reclaimed only after it is released.
    let mut observers = unsafe { OBSERVERS.peek() }.cloned().unwrap_or_default();
    observers.push((callback, context.expose_provenance()));
    lock.retire(OBSERVERS.replace(Some(observers)));
}

pub fn any() -> bool {
    !OBSERVERS.is_empty()
}

fn each(mut notify: impl FnMut(Callback, *mut c_void)) {
    for &(callback, context) in OBSERVERS.hold().iter().flat_map(|held| held.iter()) {
        notify(callback, std::ptr::with_exposed_provenance_mut(context));
    }
}

pub fn class_registered(class: Class) {
    each(|callback, context| {
        if let Callback::Class(callback) = callback {
            // SAFETY: the program registered this callback, of this type, with this context.
            unsafe { callback(Some(class), context) };
        }
    });
}

/// The methods that a class has when it is registered are not reported one by one.
pub fn method_added(method: Method) {
    let class = method.owner();
    each(|callback, context| match callback {
        // SAFETY: the program registered this callback, of this type, with this context.
        Callback::Method(callback) if class.is(ClassFlags::REGISTERED) => unsafe {
            callback(Some(class), Some(method), context);
        },
        _ => {}
    });
}
