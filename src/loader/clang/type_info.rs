//! The `std::type_info` of a `@catch` clause in Objective-C++. The C++ library calls it to learn
//! whether the clause catches a thrown value.

#![allow(non_upper_case_globals)]

use crate::abi::Text;
use crate::exception::type_info::{TypeInfo, VirtualTable};
use crate::loader::clause::{ANY_OBJECT, do_catch};

/// For each class that is caught, clang emits a `TypeInfo` with this table and the class's name.
#[unsafe(export_name = "_ZTVN7gnustep7libobjc22__objc_class_type_infoE")]
static TABLE: VirtualTable = VirtualTable::new(&OWN_TYPE, do_catch);

static OWN_TYPE: TypeInfo =
    TypeInfo::new(&TABLE, Text::new(c"N7gnustep7libobjc22__objc_class_type_infoE"));

/// The type in `@catch (id)`.
#[unsafe(no_mangle)]
static __objc_id_type_info: TypeInfo = TypeInfo::new(&TABLE, ANY_OBJECT);
