//! Methods.

use std::ffi::{c_char, c_uint};
use std::ptr;

use crate::arch::Returning;
use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::libobjc2::view;
use crate::compat::lookup;
use crate::{change, dispatch, encoding};

/// A method's selector and types.
#[repr(C)]
pub struct objc_method_description {
    pub name: SEL,
    pub types: *mut c_char,
}

/// Adds a method, which may override an inherited one. Returns NO if the class itself has it.
/// `types` is copied, and need not be well formed.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_addMethod(
    cls: Class,
    name: SEL,
    imp: IMP,
    types: CText,
) -> BOOL {
    answer(|| {
        let (class, name) = (given(cls, "class")?, selector(name)?);
        Ok(change::add_method(class, name, given(imp, "IMP")?, types).into())
    })
}

/// Changes the IMP of the class's own method and returns the old one; or adds the method to this
/// class and returns NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_replaceMethod(
    cls: Class,
    name: SEL,
    imp: IMP,
    types: CText,
) -> IMP {
    answer(|| {
        Ok(change::replace_method(given(cls, "class")?, selector(name)?, given(imp, "IMP")?, types))
    })
}

/// Takes away the class's own method, so that it inherits the method or lacks it. Returns NO if it has
/// none. The `Method` stays readable.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_removeMethod(cls: Class, name: SEL) -> BOOL {
    answer(|| {
        change::remove_method(given(cls, "class")?, selector(name)?)?;
        Ok(true.into())
    })
}

/// The method that the class has or inherits, after asking its resolver; or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getInstanceMethod(cls: Class, name: SEL) -> Method {
    dispatch::method_for_program(cls?, name?.canonical())
}

/// The class method that the class has or inherits, after asking its resolver; or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getClassMethod(cls: Class, name: SEL) -> Method {
    dispatch::method_for_program(cls?.non_meta().current_metaclass(), name?.canonical())
}

fn implementation(cls: Class, name: SEL, returning: Returning) -> IMP {
    Some(lookup::imp_of_class(cls?, name?, returning))
}

/// What a send would run, hooks included; `_objc_msgForward` if there is no such method.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getMethodImplementation(cls: Class, name: SEL) -> IMP {
    implementation(cls, name, Returning::Registers)
}

/// What a send would run, hooks included; `_objc_msgForward_stret` if there is no such method.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getMethodImplementation_stret(cls: Class, name: SEL) -> IMP {
    implementation(cls, name, Returning::Memory)
}

/// An old name for `class_getMethodImplementation`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_lookupMethod(cls: Class, sel: SEL) -> IMP {
    implementation(cls, sel, Returning::Registers)
}

/// Whether instances have such a method, after asking the resolver.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_respondsToSelector(cls: Class, sel: SEL) -> BOOL {
    cls.zip(sel).is_some_and(|(cls, sel)| dispatch::responds(cls, sel.canonical())).into()
}

/// An old name for `class_respondsToSelector`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_respondsToMethod(cls: Class, sel: SEL) -> BOOL {
    // SAFETY: the C caller passes a class and a selector, or NULL for either.
    unsafe { class_respondsToSelector(cls, sel) }
}

/// The class's own methods, newest first, in a list that ends in NULL; NULL if there are none.
/// Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_copyMethodList(
    cls: Class,
    outCount: Option<&mut c_uint>,
) -> *mut Method {
    match cls {
        Some(cls) => cls.read_methods(|all| copy_handles(Some(all.newest_first()), outCount)),
        None => no_list(outCount),
    }
}

/// The method's selector.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getName(m: Method) -> SEL {
    Some(m?.behind_view().name())
}

/// The method's own IMP, without any hooks.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getImplementation(m: Method) -> IMP {
    crate::arch::with_return_address!(view::own_imp, 1)
}

/// The encoding of the method's result and arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getTypeEncoding(m: Method) -> CText {
    Some(m?.types())
}

/// The method's selector and types. The method owns them.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getDescription(m: Method) -> *mut objc_method_description {
    m.map_or(ptr::null_mut(), |m| m.behind_view().entry().as_ptr().cast())
}

/// Changes the IMP for every class that has or inherits the method, and returns the old one.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_setImplementation(m: Method, imp: IMP) -> IMP {
    answer(|| Ok(Some(dispatch::set_imp(given(m, "method")?.behind_view(), given(imp, "IMP")?))))
}

/// Swaps the IMPs of two methods.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_exchangeImplementations(m1: Method, m2: Method) {
    answer(|| {
        let (first, second) = (given(m1, "first method")?, given(m2, "second method")?);
        dispatch::exchange_imps(first.behind_view(), second.behind_view());
        Ok(())
    })
}

/// The encodings of the result and then of each argument.
fn parts(m: Method) -> impl Iterator<Item = &'static [u8]> {
    let types = m.map_or(&[][..], |m| m.types_c_str().to_bytes());
    encoding::method_parts(types).map(|span| &types[span])
}

/// How many arguments there are, counting `self` and `_cmd`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getNumberOfArguments(m: Method) -> c_uint {
    parts(m).count().saturating_sub(1) as c_uint
}

/// The encoding of the result. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_copyReturnType(m: Method) -> *mut c_char {
    copy_text(parts(m).next())
}

/// The encoding of an argument, or NULL if there is no such argument. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_copyArgumentType(m: Method, index: c_uint) -> *mut c_char {
    copy_text(parts(m).nth(index as usize + 1))
}

/// Copies the encoding of the result as `strncpy` would.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getReturnType(m: Method, dst: *mut c_char, dst_len: usize) {
    // SAFETY: the C caller's `dst` is NULL or has room for `dst_len` bytes.
    unsafe { fill_text(parts(m).next(), dst, dst_len) }
}

/// Copies the encoding of an argument as `strncpy` would; the empty string if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn method_getArgumentType(
    m: Method,
    index: c_uint,
    dst: *mut c_char,
    dst_len: usize,
) {
    // SAFETY: the C caller's `dst` is NULL or has room for `dst_len` bytes.
    unsafe { fill_text(parts(m).nth(index as usize + 1), dst, dst_len) }
}
