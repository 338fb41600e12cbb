//! `std::type_info` as libstdc++ and libc++abi lay it out, and the C++ type of a thrown object.
//!
//! To match a clause, the C++ library calls a virtual function of the clause's type, and passes
//! the type of the thrown value.

use std::ffi::c_void;

use crate::abi::Text;

#[repr(C)]
pub struct TypeInfo {
    methods: &'static Methods,
    pub name: Text,
}

impl TypeInfo {
    pub const fn new(table: &'static VirtualTable, name: Text) -> TypeInfo {
        TypeInfo { methods: &table.methods, name }
    }
}

/// `__do_catch`. `value` points at the thrown value, and is changed to what the handler receives.
pub type Catches = unsafe extern "C-unwind" fn(
    clause: &TypeInfo,
    thrown: *const TypeInfo,
    value: &mut *mut c_void,
) -> bool;

/// The virtual functions of `std::type_info`, in libstdc++'s order. libc++abi has `catches` in the
/// same place.
#[repr(C)]
struct Methods {
    destructors: [extern "C" fn(); 2],
    is_pointer: extern "C" fn() -> bool,
    is_function: extern "C" fn() -> bool,
    catches: Catches,
    /// Each looks for a base class. libc++abi calls them to `dynamic_cast` the thrown type.
    searches: [extern "C" fn() -> bool; 3],
}

/// The virtual table of a subclass of `std::type_info`.
#[repr(C)]
pub struct VirtualTable {
    offset_to_top: isize,
    /// The type of the subclass itself. The library checks that it is none of its own subclasses.
    own_type: &'static TypeInfo,
    methods: Methods,
}

impl VirtualTable {
    /// A table for types that C++ sees as neither pointers nor functions, and with no superclass.
    pub const fn new(own_type: &'static TypeInfo, catches: Catches) -> VirtualTable {
        extern "C" fn do_nothing() {}
        extern "C" fn never() -> bool {
            false
        }
        let methods = Methods {
            destructors: [do_nothing; 2],
            is_pointer: never,
            is_function: never,
            catches,
            searches: [never; 3],
        };
        VirtualTable { offset_to_top: 0, own_type, methods }
    }
}

/// The type of every object that is wrapped in a C++ exception. `std::terminate` prints its name.
pub(super) static THROWN_OBJECT: TypeInfo = TypeInfo::new(&TABLE, Text::new(c"@id"));

static TABLE: VirtualTable = VirtualTable::new(&OWN_TYPE, catches_nothing);
static OWN_TYPE: TypeInfo = TypeInfo::new(&TABLE, Text::new(c"N5objrt16object_type_infoE"));

/// No clause has the type `THROWN_OBJECT`. A loader defines the types of its compiler's clauses.
extern "C-unwind" fn catches_nothing(
    _: &TypeInfo,
    _: *const TypeInfo,
    _: &mut *mut c_void,
) -> bool {
    false
}
