//! The `std::type_info` of a `@catch` clause in Objective-C++. The C++ library calls it to learn
//! whether the clause catches a thrown value.

#![allow(non_upper_case_globals)]

use std::ffi::c_void;
use std::ptr;

use super::personality::{ANY_OBJECT, clause_catches};
use crate::abi::{Object, Text};
use crate::exception::cxx;
use crate::exception::type_info::{TypeInfo, VirtualTable};

/// For each class that is caught, clang emits a `TypeInfo` with this table and the class's name.
#[unsafe(export_name = "_ZTVN7gnustep7libobjc22__objc_class_type_infoE")]
static TABLE: VirtualTable = VirtualTable::new(&OWN_TYPE, catches);

static OWN_TYPE: TypeInfo =
    TypeInfo::new(&TABLE, Text::new(c"N7gnustep7libobjc22__objc_class_type_infoE"));

/// The type in `@catch (id)`.
#[unsafe(no_mangle)]
static __objc_id_type_info: TypeInfo = TypeInfo::new(&TABLE, ANY_OBJECT);

/// If the clause catches the thrown value, this changes `value` to the object itself.
///
/// # Safety
/// `value` must point at a live value of the type `thrown`.
unsafe extern "C-unwind" fn catches(
    clause: &TypeInfo,
    thrown: *const TypeInfo,
    value: &mut *mut c_void,
) -> bool {
    // SAFETY: the C++ library passes the thrown value together with its type.
    let Some(object) = (unsafe { cxx::object_in(*value, thrown) }) else { return false };
    let is_caught = clause_catches(clause.name, object);
    if is_caught {
        *value = object.map_or(ptr::null_mut(), Object::as_ptr);
    }
    is_caught
}
