//! `std::type_info` for the clauses of Objective-C++, which the C++ library calls to match them.

#![allow(non_upper_case_globals)]

use std::ffi::c_void;
use std::ptr;

use super::cxx::Wrapped;
use super::personality::clause_catches;
use crate::abi::{Object, Text};

#[repr(C)]
pub struct TypeInfo {
    methods: &'static Methods,
    /// A class's name, or `@id`.
    name: Text,
}

/// The virtual functions of `std::type_info`, in libstdc++'s order.
#[repr(C)]
struct Methods {
    destructors: [extern "C" fn(); 2],
    is_pointer: extern "C" fn() -> bool,
    is_function: extern "C" fn() -> bool,
    catches: unsafe extern "C-unwind" fn(&TypeInfo, &TypeInfo, &mut *mut c_void) -> bool,
    upcast: extern "C" fn() -> bool,
}

#[repr(C)]
pub struct VirtualTable {
    offset_to_top: isize,
    /// What `typeid` gives for a `TypeInfo`. The library compares its name with those of its own.
    own_type: &'static TypeInfo,
    methods: Methods,
}

/// Clang emits a `TypeInfo` with this table for each class that is caught.
#[unsafe(export_name = "_ZTVN7gnustep7libobjc22__objc_class_type_infoE")]
pub static TABLE: VirtualTable = VirtualTable {
    offset_to_top: 0,
    own_type: &OWN_TYPE,
    methods: Methods {
        destructors: [owns_nothing; 2],
        is_pointer: never,
        is_function: never,
        catches,
        upcast: never,
    },
};

static OWN_TYPE: TypeInfo = TypeInfo {
    methods: &TABLE.methods,
    name: Text::new(c"N7gnustep7libobjc22__objc_class_type_infoE"),
};

/// The type in `@catch (id)`, and that of every thrown object.
#[unsafe(no_mangle)]
pub static __objc_id_type_info: TypeInfo =
    TypeInfo { methods: &TABLE.methods, name: Text::new(c"@id") };

extern "C" fn owns_nothing() {}

extern "C" fn never() -> bool {
    false
}

/// `value` points at the thrown value, and is changed to what the handler gets.
unsafe extern "C-unwind" fn catches(
    clause: &TypeInfo,
    thrown: &TypeInfo,
    value: &mut *mut c_void,
) -> bool {
    if !ptr::eq(thrown, &__objc_id_type_info) {
        return false;
    }
    // SAFETY: only a `Wrapped` is thrown with that type.
    let object = unsafe { (*value.cast::<Wrapped>()).object };
    let is_caught = clause_catches(clause.name, object);
    if is_caught {
        *value = object.map_or(ptr::null_mut(), Object::as_ptr);
    }
    is_caught
}
