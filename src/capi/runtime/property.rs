//! Declared properties.

use std::ffi::{c_char, c_uint};
use std::slice;

use smallvec::SmallVec;

use crate::capi::convert::*;
use crate::capi::*;
use crate::change;
use crate::encoding::property::Attribute;
use crate::sys::{Result, refuse};

/// One attribute of a property, such as `T` with its type, or `R` with an empty value.
#[repr(C)]
pub struct objc_property_attribute_t {
    pub name: CText,
    pub value: CText,
}

/// For `objrt_addProperty`: the value is stored as it is, with no reference and no lock.
pub const OBJRT_PROPERTY_ASSIGN: c_uint = 0;
/// For `objrt_addProperty`: the object is retained, and is released when its owner dies.
pub const OBJRT_PROPERTY_STRONG: c_uint = 1;
/// For `objrt_addProperty`: the setter keeps a copy, which is released when its owner dies.
pub const OBJRT_PROPERTY_COPY: c_uint = 2;
/// For `objrt_addProperty`: the value becomes nil when it dies.
pub const OBJRT_PROPERTY_WEAK: c_uint = 4;
/// For `objrt_addProperty`: threads may get and set the value at once.
pub const OBJRT_PROPERTY_ATOMIC: c_uint = 8;
/// For `objrt_addProperty`: there is no setter. `object_setIvar` stores an object in the ivar.
pub const OBJRT_PROPERTY_READONLY: c_uint = 16;

/// An attribute whose value is NULL is left out, as on Apple's runtime.
///
/// # Safety
/// `list` must be null or have `count` entries, whose strings live for `'a`.
pub(super) unsafe fn attributes<'a>(
    list: *const objc_property_attribute_t,
    count: c_uint,
) -> Result<Vec<Attribute<'a>>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    if list.is_null() {
        refuse!("the list of {count} attributes is NULL");
    }
    // SAFETY: the list is not null, and the caller gave `count` entries.
    let list = unsafe { slice::from_raw_parts(list, count as usize) };
    let convert = |it: &'a objc_property_attribute_t| {
        Some(Attribute { name: it.name.as_ref()?.bytes(), value: it.value.as_ref()?.bytes() })
    };
    Ok(list.iter().filter_map(convert).collect())
}

/// Adds a property. Returns NO if the class has or inherits one of that name.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_addProperty(
    cls: Class,
    name: CText,
    attributes: *const objc_property_attribute_t,
    attributeCount: c_uint,
) -> BOOL {
    // SAFETY: the C caller's list has `attributeCount` entries, whose strings outlive this call.
    let attributes = unsafe { self::attributes(attributes, attributeCount) };
    succeeds(|| given(cls, "class")?.add_property(given(name, "property name")?, &attributes?))
}

/// Gives a class that is not yet registered the ivar `_name`, the property, and the methods `name`
/// and `setName:`. `types` is an encoding, and `flags` are `OBJRT_PROPERTY` constants. Gives NO, and
/// adds nothing, if any of them cannot be added.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_addProperty(
    cls: Class,
    name: CText,
    types: CText,
    flags: c_uint,
) -> BOOL {
    succeeds(|| {
        let (name, types) = (given(name, "property name")?, given(types, "property's type")?);
        change::synthesize_property(given(cls, "class")?, name, types, flags)
    })
}

/// Changes the attributes of the class's own property, or adds the property.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_replaceProperty(
    cls: Class,
    name: CText,
    attributes: *const objc_property_attribute_t,
    attributeCount: c_uint,
) {
    // SAFETY: the C caller's list has `attributeCount` entries, whose strings outlive this call.
    let attributes = unsafe { self::attributes(attributes, attributeCount) };
    answer(|| {
        given(cls, "class")?.replace_property(given(name, "property name")?, &attributes?);
        Ok(())
    })
}

/// The property of this name that the class has or inherits, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_getProperty(cls: Class, name: CText) -> objc_property_t {
    cls?.find_property(name?)
}

/// The class's own properties, in a list that ends in NULL; NULL if there are none. Release it with
/// `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_copyPropertyList(
    cls: Class,
    outCount: Option<&mut c_uint>,
) -> *mut objc_property_t {
    copy_handles(cls.map(|cls| cls.properties()), outCount)
}

/// The property's name.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn property_getName(property: objc_property_t) -> CText {
    Some(Text::new(&property?.name))
}

/// The attributes as one string, such as `T@"NSString",R,&,N,V_name`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn property_getAttributes(property: objc_property_t) -> CText {
    Some(Text::new(property?.attributes()))
}

/// The value of one attribute, or NULL if the property lacks it. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn property_copyAttributeValue(
    property: objc_property_t,
    attributeName: CText,
) -> *mut c_char {
    copy_text(property.zip(attributeName).and_then(|(property, name)| property.attribute(name)))
}

/// The attributes, in a list that ends in a NULL name; NULL if there are none. One `free` releases
/// it and its strings.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn property_copyAttributeList(
    property: objc_property_t,
    outCount: Option<&mut c_uint>,
) -> *mut objc_property_attribute_t {
    let Some(property) = property else { return no_list(outCount) };
    let mut pairs = SmallVec::<[_; 8]>::new();
    property.parsed_attributes().for_each(|it| pairs.push([it.name, it.value]));
    copy_text_rows(&pairs, outCount).cast()
}
