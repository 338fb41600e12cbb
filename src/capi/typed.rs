//! `typed.h`: the calls that its macros make.

use std::ffi::{c_long, c_uint, c_void};

use super::aspects::call;
use super::convert::*;
use super::*;
use crate::change;
use crate::exception::{INVALID_ARGUMENT, raise};
use crate::sys::Result;
use crate::typecheck::{self, Site, objrt_site_t};

/// Runs `work` with the site. A macro has no way to fail, so a refusal is raised.
///
/// # Safety
/// The site must be null, or one that a macro made.
unsafe fn at<T: Default>(site: *const objrt_site_t, work: impl FnOnce(Site) -> Result<T>) -> T {
    // SAFETY: the caller gave null or a macro's site, which is static.
    let site = given(unsafe { Site::new(site) }, "site");
    answer(|| Ok(work(site?).unwrap_or_else(|error| raise(INVALID_ARGUMENT, error))))
}

/// Fills in the site's `selector` and `send`, and gives the selector. Raises if the site has the
/// wrong number of arguments for it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_prepareSend(site: *mut objrt_site_t, sel: SEL) -> SEL {
    // SAFETY: the C caller is a macro.
    unsafe { at(site, |site| site.prepare(sel.map(|it| it.canonical())).map(|()| sel)) }
}

/// Raises unless the site's types suit the method that the send would run. `above` is Nil, except
/// for a send to `super`. `values` has the address of each argument.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_checkSend(
    site: *mut objrt_site_t,
    receiver: id,
    above: Class,
    sel: SEL,
    values: *const *const c_void,
) {
    // SAFETY: the C caller is a macro, which gives each argument's address.
    unsafe { at(site, |site| site.check(receiver, above, selector(sel)?, values)) }
}

/// Where a send to `super` starts, in a method of `cls`. Raises if the receiver is not of that class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_superclassFor(cls: Class, receiver: id) -> Class {
    let receiver = receiver?;
    let above = given(cls, "class").and_then(|cls| typecheck::superclass_for(cls, receiver));
    Some(above.unwrap_or_else(|error| raise(INVALID_ARGUMENT, error)))
}

/// `OBJRT_CONSUMES_SELF` and `OBJRT_RETURNS_OWNED`, as ARC would read them from the selector.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_referencesPassed(
    site: *const objrt_site_t,
    receiver: id,
    sel: SEL,
) -> c_uint {
    // SAFETY: the C caller is a macro.
    unsafe { at(site, |site| site.references_passed(receiver, selector(sel)?)) }
}

/// `class_addMethod`, with the site's types. Refuses an override that has other types.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_addTypedMethod(
    site: *mut objrt_site_t,
    cls: Class,
    sel: SEL,
    function: *mut c_void,
) -> BOOL {
    // SAFETY: the C caller is a macro, which gives a site and the address of a function.
    let (site, imp) =
        unsafe { (Site::new(site), std::mem::transmute::<*mut c_void, IMP>(function)) };
    answer(|| {
        let (class, selector) = (given(cls, "class")?, selector(sel)?);
        let types = given(site, "site")?.method_signature(class, selector)?.text();
        Ok(change::add_method(class, selector, given(imp, "function")?, Some(types)).into())
    })
}

/// Copies an argument, or for `OBJRT_RESULT` the result, to `room`, and gives that. Raises if the
/// site's type is not the value's.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_getTyped(
    site: *mut objrt_site_t,
    info: *const aspect_info_t,
    index: c_long,
    room: *mut c_void,
) -> *const c_void {
    // SAFETY: the C caller is a macro in a running handler, and has room for the site's type.
    unsafe { at(site, |site| site.get(call(info)?, index, room.cast())) };
    room
}

/// Changes an argument, or for `OBJRT_RESULT` the result. Raises if the site's type is not the
/// value's.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_setTyped(
    site: *mut objrt_site_t,
    info: *mut aspect_info_t,
    index: c_long,
    value: *const c_void,
) {
    // SAFETY: the C caller is a macro in a running handler, and has a value of the site's type.
    unsafe { at(site, |site| site.set(call(info)?, index, value.cast())) }
}
