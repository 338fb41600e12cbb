//! The three classes that GCC's runtime supplies, and what a Foundation compiled by GCC gains from
//! this one. They appear with the first module, so other programs keep the names for themselves.

use std::ffi::{c_int, c_uint};

use super::aspects;
use super::define::Methods;
use super::protocol::as_protocol;
use crate::abi::{Bool, Class, ClassFlags, Id, Object, Text};
use crate::model::registry;

// A program that uses a class refers to its marker, so that it fails to link without the class.
#[unsafe(export_name = "__objc_class_name_Object")]
static OBJECT_MARKER: c_int = 0;
#[unsafe(export_name = "__objc_class_name_Protocol")]
static PROTOCOL_MARKER: c_int = 0;
#[unsafe(export_name = "__objc_class_name_NXConstantString")]
static STRING_MARKER: c_int = 0;

built_in!(OBJECT {
    name: c"Object",
    superclass: None,
    instance_methods: &[methods! {
        fn c"class"(this) -> Option<Class> { Some(this.class()) }
        fn c"isEqual:"(this, other: Id) -> Bool { (Some(this) == other).into() }
    }],
});

built_in!(PROTOCOL {
    name: c"Protocol",
    superclass: Some(&OBJECT),
    instance_size: 5 * size_of::<usize>(),
    flags: ClassFlags::IMMORTAL,
    instance_methods: &[methods! {
        fn c"isEqual:"(this, other: Id) -> Bool {
            as_protocol(this).is_some_and(|this| other.and_then(as_protocol) == Some(this)).into()
        }
    }],
});

built_in!(CONSTANT_STRING {
    name: c"NXConstantString",
    superclass: Some(&OBJECT),
    instance_size: size_of::<Literal>(),
    flags: ClassFlags::IMMORTAL,
    instance_methods: &[methods! {
        fn c"cString"(this) -> Option<Text> { literal(this).text }
        fn c"length"(this) -> c_uint { literal(this).length }
    }],
});

#[repr(C)]
struct Literal {
    isa: Class,
    text: Option<Text>,
    length: c_uint,
}

fn literal<'a>(this: Object) -> &'a Literal {
    // SAFETY: the instances of the class have this layout.
    unsafe { &*this.as_ptr() }
}

pub fn install() {
    for built_in in [&OBJECT, &PROTOCOL, &CONSTANT_STRING] {
        built_in.install();
    }
    // A program that has taken the name for a class of its own keeps it.
    let _ = registry::take_name(PROTOCOL.class(), |_| true);
}

/// Whether this is a built-in class that stands in for a Foundation's, and not one of GCC's three.
pub fn is_stand_in(class: Class) -> bool {
    class.is(ClassFlags::BUILT_IN) && !class.inherits_from(OBJECT.class())
}

/// The methods that a compiled class or metaclass gets, unless it has them.
pub fn added_methods(side: Class) -> Methods {
    match (side.name.bytes(), side.is_meta()) {
        (b"NSObject", false) => aspects::HOOK_OBJECT,
        (b"NSObject", true) => aspects::HOOK_CLASS,
        _ => &[],
    }
}
