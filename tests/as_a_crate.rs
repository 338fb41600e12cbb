//! The runtime linked into a Rust program: start-up, thread state and unwinding.

use std::ffi::c_void;
use std::mem::transmute;
use std::ptr::null_mut;
use std::{panic, thread};

use objrt::capi::*;

#[test]
fn the_built_in_classes_are_there_before_the_first_call() {
    // SAFETY: every argument is a literal or comes from the runtime.
    unsafe {
        let object = class_createInstance(objc_getClass(text(c"NSObject")), 0);
        assert_eq!(object_getClassName(object), text(c"NSObject"));
        assert_eq!(format!("{:?}", sel_registerName(text(c"new"))), "Some(@selector(new))");
        objc_release(object);
    }
}

#[test]
fn each_thread_has_its_own_last_error() {
    // SAFETY: null is allowed anywhere.
    unsafe {
        assert_eq!(sel_registerName(None), None);
        assert!(objrt_lastError().is_some());
        thread::spawn(|| assert_eq!(objrt_lastError(), None)).join().unwrap();
    }
}

#[test]
fn a_refused_hook_is_an_error_with_a_message() {
    extern "C-unwind" fn ignore(_: *mut aspect_info_t, _: *mut c_void) {}
    let mut error = aspect_error_t::default();
    // SAFETY: every argument is a literal or comes from the runtime.
    let token = unsafe {
        let (class, fly) = (objc_getClass(text(c"NSObject")), sel_registerName(text(c"fly")));
        aspect_hookClass(class, fly, 0, Some(ignore), null_mut(), None, Some(&mut error))
    };
    assert_eq!((token, error.code), (0, AspectErrorDoesNotRespondToSelector));
    assert!(error.to_string().contains("fly"), "{error}");
}

#[test]
fn a_panic_in_a_handler_reaches_the_sender() {
    extern "C-unwind" fn veto(_: *mut aspect_info_t, _: *mut c_void) {
        panic::resume_unwind(Box::new("veto"));
    }
    // SAFETY: `-self` has this type, and the object lives until it is released.
    unsafe {
        let send = transmute::<Imp, unsafe extern "C-unwind" fn(id, SEL) -> id>(objc_msgSend);
        let object = class_createInstance(objc_getClass(text(c"NSObject")), 0);
        let (name, before) = (sel_registerName(text(c"self")), AspectPositionBefore);
        let token = aspect_hookObject(object, name, before, Some(veto), null_mut(), None, None);
        let payload = panic::catch_unwind(panic::AssertUnwindSafe(|| send(object, name)));
        assert_eq!(payload.unwrap_err().downcast_ref(), Some(&"veto"));
        assert_eq!(aspect_remove(token, None), YES);
        assert_eq!(send(object, name), object);
        objc_release(object);
    }
}

#[test]
fn a_c_string_outlives_the_text_that_it_was_read_from() {
    // SAFETY: each reason is read before another call can replace it.
    let first = unsafe {
        objc_getClass(text(c"First"));
        let first = objrt_lastError().unwrap().as_c_str();
        objc_getClass(text(c"Other"));
        objc_getClass(text(c"Third"));
        first
    };
    assert_eq!(first, c"there is no class named First");
}
