//! Instance variables.

use std::ffi::{c_uint, c_void};

use crate::capi::convert::*;
use crate::capi::*;
use crate::dispatch;
use crate::memory::ivar;
use crate::model::Ownership;
use crate::sys::refusal;

/// Adds an ivar to a class that is not yet registered. `alignment` is a log2.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_addIvar(
    cls: Class,
    name: CText,
    size: usize,
    alignment: u8,
    types: CText,
) -> BOOL {
    let name = name.unwrap_or(Text::new(c""));
    succeeds(|| given(cls, "class")?.add_ivar(name, size, alignment, types))
}

/// The ivar of this name that the class has or inherits, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getInstanceVariable(cls: Class, name: CText) -> Ivar {
    cls?.find_ivar(name?)
}

/// The ivar of this name that the class's metaclass has or inherits, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getClassVariable(cls: Class, name: CText) -> Ivar {
    cls?.current_metaclass().find_ivar(name?)
}

/// The class's own ivars, in a list that ends in NULL; NULL if there are none. Release it with
/// `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_copyIvarList(
    cls: Class,
    outCount: Option<&mut c_uint>,
) -> *mut Ivar {
    copy_list_reversed(cls.map(|cls| cls.ivars().map(Some)), outCount)
}

/// What `class_setIvarLayout` was given, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getIvarLayout(cls: Class) -> IvarLayout {
    cls?.layout(Ownership::Strong)
}

/// What `class_setWeakIvarLayout` was given, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getWeakIvarLayout(cls: Class) -> IvarLayout {
    cls?.layout(Ownership::Weak)
}

/// Says which ivars of a class that is not yet registered are strong. Each byte skips as many words
/// as its high half says and marks as many as its low half, from the end of the superclass; a zero
/// ends the layout.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_setIvarLayout(cls: Class, layout: IvarLayout) {
    answer(|| dispatch::set_ivar_layout(given(cls, "class")?, Ownership::Strong, layout))
}

/// Says which ivars of a class that is not yet registered are weak. The layout has the form that
/// `class_setIvarLayout` takes.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_setWeakIvarLayout(cls: Class, layout: IvarLayout) {
    answer(|| dispatch::set_ivar_layout(given(cls, "class")?, Ownership::Weak, layout))
}

/// The ivar's name; NULL if it was given none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn ivar_getName(v: Ivar) -> CText {
    Some(Text::new(&v?.name)).filter(|name| !name.bytes().is_empty())
}

/// The ivar's type.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn ivar_getTypeEncoding(v: Ivar) -> CText {
    Some(v?.types)
}

/// The ivar's distance in bytes from the start of the object.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn ivar_getOffset(v: Ivar) -> isize {
    v.map_or(0, |v| v.offset as isize)
}

/// # Safety
/// The ivar must be one of the object's, and must hold an object.
unsafe fn get(obj: id, variable: Ivar) -> id {
    // SAFETY: the ivar is one of the object's, and holds an object.
    answer(|| unsafe { ivar::get(given(obj, "object")?, given(variable, "ivar")?) })
}

/// # Safety
/// The ivar must be one of the object's, and must hold an object.
unsafe fn set(obj: id, variable: Ivar, value: id, assumed: Ownership) {
    // SAFETY: the ivar is one of the object's, and holds an object.
    answer(|| unsafe { ivar::set(given(obj, "object")?, given(variable, "ivar")?, value, assumed) })
}

fn named(obj: id, name: CText) -> Ivar {
    answer(|| {
        let (class, name) = (given(obj, "object")?.class(), given(name, "ivar name")?);
        let found = class.find_ivar(name);
        found.map(Some).ok_or_else(|| refusal!("class {class} has no ivar named {name}"))
    })
}

/// # Safety
/// `value` must be null or an object, unless the ivar neither retains it nor is weak.
unsafe fn set_named(obj: id, name: CText, value: *mut c_void, assumed: Ownership) -> Ivar {
    let found = named(obj, name)?;
    // SAFETY: only a strong or weak ivar follows the pointer, and then the caller gave an object.
    unsafe { set(obj, Some(found), Object::from_ptr(value), assumed) };
    Some(found)
}

/// The object in an ivar. A weak one is loaded as `objc_loadWeak` would.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getIvar(obj: id, ivar: Ivar) -> id {
    // SAFETY: the C caller names an ivar of this object that holds an object.
    unsafe { get(obj, ivar) }
}

/// Stores an object in an ivar as its ownership says; if that is unknown, without retaining it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setIvar(obj: id, ivar: Ivar, value: id) {
    // SAFETY: the C caller names an ivar of this object that holds an object.
    unsafe { set(obj, ivar, value, Ownership::Unretained) }
}

/// Stores an object in an ivar as its ownership says; if that is unknown, as a strong reference.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setIvarWithStrongDefault(obj: id, ivar: Ivar, value: id) {
    // SAFETY: the C caller names an ivar of this object that holds an object.
    unsafe { set(obj, ivar, value, Ownership::Strong) }
}

/// `object_getIvar` by name. Returns the ivar, or NULL.
/// cbindgen:postfix=OBJC_ARC_UNAVAILABLE
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getInstanceVariable(
    obj: id,
    name: CText,
    outValue: Option<&mut *mut c_void>,
) -> Ivar {
    let found = named(obj, name);
    // SAFETY: the C caller names an ivar of this object that holds an object.
    let value = found.and_then(|_| unsafe { get(obj, found) });
    give(outValue, value.map_or(std::ptr::null_mut(), Object::as_ptr));
    found
}

/// `object_setIvar` by name. Returns the ivar, or NULL.
/// cbindgen:postfix=OBJC_ARC_UNAVAILABLE
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setInstanceVariable(
    obj: id,
    name: CText,
    value: *mut c_void,
) -> Ivar {
    // SAFETY: the C caller's value has the ivar's type.
    unsafe { set_named(obj, name, value, Ownership::Unretained) }
}

/// `object_setIvarWithStrongDefault` by name. Returns the ivar, or NULL.
/// cbindgen:postfix=OBJC_ARC_UNAVAILABLE
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setInstanceVariableWithStrongDefault(
    obj: id,
    name: CText,
    value: *mut c_void,
) -> Ivar {
    // SAFETY: the C caller's value has the ivar's type.
    unsafe { set_named(obj, name, value, Ownership::Strong) }
}
