//! The three classes that GCC's code expects its runtime to have, and which classes its names stand
//! for. `compat/gcc` gives the classes their methods.

use std::ffi::{c_int, c_uint};

use super::records::Compiled;
use crate::abi::{Class, ClassFlags, Text};
use crate::loader::symbols;
use crate::model::{built_in_class, registry};
use crate::sys::fatal;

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
// The built-in `NSConstantString` has another layout than GCC's literals.
built_in_class!(STRING_LITERAL, "ObjrtStringLiteral", size_of::<StringLiteral>(), IMMORTAL);

#[repr(C)]
pub struct StringLiteral {
    pub isa: Class,
    pub text: Option<Text>,
    pub length: c_uint,
}

/// Whether this is a built-in class in place of a Foundation's, and not one of GCC's three.
pub fn is_substitute(class: Class) -> bool {
    class.is(ClassFlags::BUILT_IN) && !class.inherits_from(OBJECT.class())
}

/// The class that a superclass's, category's or literal's name stands for. A substitute does not
/// count, since a Foundation's class of that name may be yet to come.
pub(super) fn bindable(name: Text) -> Option<Class> {
    registry::find(name).filter(|&class| !is_substitute(class))
}

/// The substitute of this name, unless an image exports a class that will take its place.
pub(super) fn lasting_substitute(name: Text) -> Option<Class> {
    let is_lasting = || symbols::exported(format_args!("__objc_class_name_{name}")).is_null();
    registry::find(name).filter(|&class| is_substitute(class) && is_lasting())
}

/// The class for string literals that were compiled to be instances of `named`.
pub(super) fn of_literals(named: Class) -> Class {
    if is_substitute(named) { STRING_LITERAL.class() } else { named }
}

/// Aborts if the class was compiled with no room for the state of a built-in superclass.
pub(super) fn check_room(class: Class, superclass: Class) {
    let first_ivar = || Compiled::of(class)?.ivars().first();
    let room = || first_ivar().map_or(class.instance_size(), |ivar| ivar.offset as usize);
    if is_substitute(superclass) && room() < superclass.instance_size() {
        fatal(format_args!(
            "class {class} has no room for the state of the built-in {superclass}: compile it \
             with this version's <objc/NSObject.h>"
        ));
    }
}
