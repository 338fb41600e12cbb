//! Protocols.

use std::ffi::c_uint;
use std::ptr;

use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::libobjc2;
use crate::model::{MethodDescription, Protocol, Section};

fn section(required: BOOL, instance: BOOL) -> Section {
    Section { required: required != NO, instance: instance != NO }
}

fn describe(method: Option<MethodDescription>) -> objc_method_description {
    let types = method.map_or(ptr::null(), |method| method.types.as_ptr()).cast_mut();
    objc_method_description { name: method.map(|it| crate::compat::described_name(it.name)), types }
}

/// The registered protocol of this name, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_getProtocol(name: CText) -> ProtocolRef {
    Protocol::find(name?)
}

/// Every registered protocol, in a list that ends in NULL. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_copyProtocolList(
    outCount: Option<&mut c_uint>,
) -> ProtocolList {
    copy_handles(Some(Protocol::all()), outCount)
}

/// A new protocol, to be filled in and then registered. Returns NULL if the name is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_allocateProtocol(name: CText) -> ProtocolRef {
    answer(|| Protocol::allocate(given(name, "protocol name")?).map(Some))
}

/// Makes a protocol from `objc_allocateProtocol` ready for use. It cannot be changed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_registerProtocol(proto: ProtocolRef) {
    answer(|| given(proto, "protocol")?.register())
}

/// Adds a method to a protocol that is not yet registered.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_addMethodDescription(
    proto: ProtocolRef,
    name: SEL,
    types: CText,
    isRequiredMethod: BOOL,
    isInstanceMethod: BOOL,
) {
    let section = section(isRequiredMethod, isInstanceMethod);
    answer(|| given(proto, "protocol")?.add_method(section, selector(name)?, types))
}

/// Makes a protocol that is not yet registered inherit from one that is.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_addProtocol(proto: ProtocolRef, addition: ProtocolRef) {
    answer(|| given(proto, "protocol")?.adopt(given(addition, "added protocol")?))
}

/// Adds a property to a protocol that is not yet registered.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_addProperty(
    proto: ProtocolRef,
    name: CText,
    attributes: *const objc_property_attribute_t,
    attributeCount: c_uint,
    isRequiredProperty: BOOL,
    isInstanceProperty: BOOL,
) {
    // SAFETY: the C caller's list has `attributeCount` entries, whose strings outlive this call.
    let attributes = unsafe { super::property::attributes(attributes, attributeCount) };
    let section = section(isRequiredProperty, isInstanceProperty);
    answer(|| {
        given(proto, "protocol")?.add_property(section, given(name, "property name")?, &attributes?)
    })
}

/// The protocol's name; "nil" for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_getName(proto: ProtocolRef) -> CText {
    text_or(proto.map(Protocol::name), c"nil")
}

/// Whether the two are the same protocol.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_isEqual(proto: ProtocolRef, other: ProtocolRef) -> BOOL {
    (proto == other).into()
}

/// Whether `proto` is `other` or inherits from it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_conformsToProtocol(
    proto: ProtocolRef,
    other: ProtocolRef,
) -> BOOL {
    proto.zip(other).is_some_and(|(proto, other)| proto.conforms_to(other)).into()
}

/// A method that the protocol has or inherits; two NULLs if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_getMethodDescription(
    proto: ProtocolRef,
    aSel: SEL,
    isRequiredMethod: BOOL,
    isInstanceMethod: BOOL,
) -> objc_method_description {
    let section = section(isRequiredMethod, isInstanceMethod);
    describe(proto.zip(aSel).and_then(|(proto, sel)| proto.find_method(section, sel.canonical())))
}

/// The types of a method that the protocol has or inherits, with the class names and block
/// signatures that clang records; or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _protocol_getMethodTypeEncoding(
    proto: ProtocolRef,
    sel: SEL,
    isRequiredMethod: BOOL,
    isInstanceMethod: BOOL,
) -> CText {
    proto?.find_extended_types(section(isRequiredMethod, isInstanceMethod), sel?.canonical())
}

/// The protocol's own methods of one kind, in a list that ends in a NULL name; NULL if there are
/// none. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_copyMethodDescriptionList(
    proto: ProtocolRef,
    isRequiredMethod: BOOL,
    isInstanceMethod: BOOL,
    outCount: Option<&mut c_uint>,
) -> *mut objc_method_description {
    let methods = proto.map(|proto| proto.methods(section(isRequiredMethod, isInstanceMethod)));
    copy_list_reversed(methods.map(|methods| methods.map(Some).map(describe)), outCount)
}

/// A property that the protocol has or inherits, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_getProperty(
    proto: ProtocolRef,
    name: CText,
    isRequiredProperty: BOOL,
    isInstanceProperty: BOOL,
) -> objc_property_t {
    proto?.find_property(section(isRequiredProperty, isInstanceProperty), name?)
}

/// The protocol's own required instance properties, and those that were compiled as `@optional`, in
/// a list that ends in NULL; NULL if there are none. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_copyPropertyList(
    proto: ProtocolRef,
    outCount: Option<&mut c_uint>,
) -> *mut objc_property_t {
    copy_list_reversed(proto.map(|proto| proto.properties(section(YES, YES)).map(Some)), outCount)
}

/// The protocol's own properties of one kind, in a list that ends in NULL; NULL if there are none.
/// Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_copyPropertyList2(
    proto: ProtocolRef,
    outCount: Option<&mut c_uint>,
    isRequiredProperty: BOOL,
    isInstanceProperty: BOOL,
) -> *mut objc_property_t {
    let section = section(isRequiredProperty, isInstanceProperty);
    copy_list_reversed(proto.map(|proto| proto.properties(section).map(Some)), outCount)
}

/// The protocols that this one adopts, in a list that ends in NULL; NULL if there are none. Release
/// it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn protocol_copyProtocolList(
    proto: ProtocolRef,
    outCount: Option<&mut c_uint>,
) -> ProtocolList {
    copy_list_reversed(proto.map(|proto| proto.adopted().map(Some)), outCount)
}

/// Makes a class adopt a protocol. Returns NO if it already conforms.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_addProtocol(cls: Class, protocol: ProtocolRef) -> BOOL {
    succeeds(|| given(cls, "class")?.add_protocol(given(protocol, "protocol")?))
}

/// Whether the class itself, not a superclass, adopts the protocol or one that inherits from it.
/// Beside a GNUstep Base that was built for libobjc2, superclasses count too.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_conformsToProtocol(
    cls: Class,
    protocol: ProtocolRef,
) -> BOOL {
    cls.zip(protocol).is_some_and(|(cls, protocol)| libobjc2::conforms(cls, protocol)).into()
}

/// The protocols that the class itself adopts, in a list that ends in NULL; NULL if there are none.
/// Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn class_copyProtocolList(
    cls: Class,
    outCount: Option<&mut c_uint>,
) -> ProtocolList {
    copy_handles(cls.map(|cls| cls.protocols().newest_first().copied()), outCount)
}
