//! Defines a class in Rust, sends it a struct, hooks it, and survives an unknown selector.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::transmute;
use std::ptr::null_mut;

use objrt::capi::*;

#[repr(C)]
#[derive(Clone, Copy)]
struct Size {
    width: f64,
    height: f64,
}

type Method1<A, R> = unsafe extern "C-unwind" fn(id, SEL, A) -> R;

thread_local!(static PENDING: Cell<Option<String>> = const { Cell::new(None) });

extern "C-unwind" fn note_unrecognized(_receiver: id, _selector: SEL) {
    // SAFETY: the reason is copied before another call can replace it.
    PENDING.set(unsafe { objrt_lastError() }.map(|reason| reason.to_string()));
}

/// # Safety
/// If the receiver has such a method, it must take an `A` and return an `R` in registers. If not,
/// zero must be a valid `R`.
unsafe fn send<A, R>(receiver: id, selector: SEL, argument: A) -> Result<R, String> {
    // SAFETY: the caller's promise.
    let result =
        unsafe { transmute::<Imp, Method1<A, R>>(objc_msgSend)(receiver, selector, argument) };
    PENDING.take().map_or(Ok(result), Err)
}

extern "C-unwind" fn area_of(_this: id, _cmd: SEL, size: Size) -> f64 {
    size.width * size.height
}

unsafe extern "C-unwind" fn double_result(info: *mut aspect_info_t, _context: *mut c_void) {
    let mut result = 0.0_f64;
    // SAFETY: the hooked method returns a double.
    unsafe {
        aspect_getReturnValue(info, (&raw mut result).cast());
        result *= 2.0;
        aspect_setReturnValue(info, (&raw const result).cast());
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = Size { width: 3.0, height: 4.0 };
    // SAFETY: the encoding, the IMP and every send of `areaOf:` agree on its type.
    unsafe {
        objrt_setUnrecognizedSelectorHandler(Some(note_unrecognized));
        let area = sel_registerName(text(c"areaOf:"));
        let class = objc_allocateClassPair(objc_getClass(text(c"NSObject")), text(c"Surveyor"), 0);
        let imp = transmute::<Method1<Size, f64>, Imp>(area_of);
        class_addMethod(class, area, Some(imp), text(c"d@:{Size=dd}"));
        objc_registerClassPair(class);

        let surveyor = class_createInstance(class, 0);
        println!("area: {}", send::<_, f64>(surveyor, area, size)?);

        let (after, mut error) = (AspectPositionAfter, aspect_error_t::default());
        let (hook, out) = (Some(double_result as _), Some(&mut error));
        let token = aspect_hookClass(class, area, after, hook, null_mut(), None, out);
        if token == 0 {
            return Err(error.into());
        }
        println!("hooked: {}", send::<_, f64>(surveyor, area, size)?);
        aspect_remove(token, None);
        println!("unhooked: {}", send::<_, f64>(surveyor, area, size)?);

        if let Err(reason) = send::<_, ()>(surveyor, sel_registerName(text(c"fly")), size) {
            println!("error: {reason}");
        }
        objc_release(surveyor);
    }
    Ok(())
}
