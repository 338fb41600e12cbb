//! The methods of the three classes that GCC's runtime supplies, and of literals. The classes appear
//! with the first module, so other programs have the names for themselves.

use std::ffi::c_uint;
use std::sync::Once;

use crate::abi::{Bool, Class, Id, Object, Text};
use crate::loader::gcc::classes::{
    CONSTANT_STRING, OBJECT, PROTOCOL, STRING_LITERAL, StringLiteral,
};
use crate::root::string::NS_STRING;
use crate::root::{Definition, as_protocol, methods};
use crate::sys::fork::Gate;

static CLASSES: [Definition; 4] = [
    Definition {
        superclass: None,
        instance_methods: &[methods! {
            fn c"class"(this) -> Option<Class> { Some(this.class()) }
            fn c"isEqual:"(this, other: Id) -> Bool { (Some(this) == other).into() }
        }],
        ..Definition::of(&OBJECT)
    },
    Definition {
        superclass: Some(&OBJECT),
        instance_methods: &[methods! {
            fn c"isEqual:"(this, other: Id) -> Bool {
                as_protocol(this).is_some_and(|this| other.and_then(as_protocol) == Some(this)).into()
            }
        }],
        ..Definition::of(&PROTOCOL)
    },
    Definition {
        superclass: Some(&OBJECT),
        instance_methods: &[methods! {
            fn c"cString"(this) -> Option<Text> { literal(this).text }
            fn c"length"(this) -> c_uint { literal(this).length }
        }],
        ..Definition::of(&CONSTANT_STRING)
    },
    Definition {
        superclass: Some(&NS_STRING),
        instance_methods: &[methods! {
            fn c"UTF8String"(this) -> Option<Text> { literal(this).text }
        }],
        ..Definition::of(&STRING_LITERAL)
    },
];

fn literal(this: Object) -> &'static StringLiteral {
    // SAFETY: the instances of the class have this layout, and are static.
    unsafe { &*this.as_ptr() }
}

pub fn install_once() {
    static INSTALLED: Once = Once::new();
    let _gate = Gate::enter();
    INSTALLED.call_once(|| CLASSES.iter().for_each(Definition::install));
}
