//! The three classes that GCC's code expects its runtime to have. `compat/gcc` gives them methods.

use std::ffi::{c_int, c_uint};

use crate::abi::{Class, ClassFlags, Text};
use crate::model::{built_in_class, registry};

// A program that uses a class refers to its marker, so that it fails to link without the class.
#[unsafe(export_name = "__objc_class_name_Object")]
static OBJECT_MARKER: c_int = 0;
#[unsafe(export_name = "__objc_class_name_Protocol")]
static PROTOCOL_MARKER: c_int = 0;
#[unsafe(export_name = "__objc_class_name_NXConstantString")]
static STRING_MARKER: c_int = 0;

built_in_class!(OBJECT, "Object", size_of::<Class>());
built_in_class!(PROTOCOL, "Protocol", size_of::<super::records::Protocol>(), IMMORTAL, PROTOCOL);
built_in_class!(CONSTANT_STRING, "NXConstantString", size_of::<StringLiteral>(), IMMORTAL);

#[repr(C)]
pub struct StringLiteral {
    isa: Class,
    pub text: Option<Text>,
    pub length: c_uint,
}

/// Whether this is a built-in class that stands in for a Foundation's, and not one of GCC's three.
pub fn is_stand_in(class: Class) -> bool {
    class.is(ClassFlags::BUILT_IN) && !class.inherits_from(OBJECT.class())
}

/// The class that a superclass's, category's or literal's name stands for. GCC's code cannot link
/// to our stand-ins for a Foundation's classes, so such a name means one that is yet to come.
pub(super) fn bindable(name: Text) -> Option<Class> {
    registry::find(name).filter(|&class| !is_stand_in(class))
}
