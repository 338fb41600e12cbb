//! Defines a class in Rust, sends it a struct, hooks it, and survives an unknown selector.

use std::ffi::{CStr, c_void};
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

/// # Safety
/// If the receiver has such a method, it must take an `A` and return an `R` in registers.
unsafe fn send<A, R>(receiver: id, name: &'static CStr, argument: A) -> R {
    // SAFETY: the caller's promise.
    unsafe {
        let selector = sel_registerName(text(name));
        transmute::<Imp, Method1<A, R>>(objc_msgSend)(receiver, selector, argument)
    }
}

/// Turns an `NSException` into its reason.
fn catch(mut body: impl FnMut()) -> Result<(), String> {
    unsafe extern "C-unwind" fn run(body: *mut c_void) {
        // SAFETY: `catch` passes the address of such a reference.
        unsafe { (*body.cast::<&mut dyn FnMut()>())() }
    }
    let mut body: &mut dyn FnMut() = &mut body;
    // SAFETY: `run` gets what it expects, and the two messages return an object and a C string.
    unsafe {
        let Some(thrown) = objrt_try(Some(run), (&raw mut body).cast()) else { return Ok(()) };
        let reason = send::<(), id>(Some(thrown), c"reason", ());
        let reason = CStr::from_ptr(send(reason, c"UTF8String", ())).to_string_lossy().into_owned();
        objc_release(Some(thrown));
        Err(reason)
    }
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
        let pool = objc_autoreleasePoolPush();
        let area = sel_registerName(text(c"areaOf:"));
        let class = objc_allocateClassPair(objc_getClass(text(c"NSObject")), text(c"Surveyor"), 0);
        let imp = transmute::<Method1<Size, f64>, Imp>(area_of);
        class_addMethod(class, area, Some(imp), text(c"d@:{Size=dd}"));
        objc_registerClassPair(class);

        let surveyor = class_createInstance(class, 0);
        println!("area: {}", send::<_, f64>(surveyor, c"areaOf:", size));

        let (after, mut error) = (AspectPositionAfter, aspect_error_t::default());
        let (hook, out) = (Some(double_result as _), Some(&mut error));
        let token = aspect_hookClass(class, area, after, hook, null_mut(), None, out);
        if token == 0 {
            return Err(error.into());
        }
        println!("hooked: {}", send::<_, f64>(surveyor, c"areaOf:", size));
        aspect_remove(token, None);
        println!("unhooked: {}", send::<_, f64>(surveyor, c"areaOf:", size));

        if let Err(reason) = catch(|| send(surveyor, c"fly", ())) {
            println!("error: {reason}");
        }
        objc_release(surveyor);
        objc_autoreleasePoolPop(pool);
    }
    Ok(())
}
