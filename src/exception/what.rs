//! Calls `std::exception::what` on a C++ value. The records are those of the Itanium C++ ABI.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::{ptr, slice};

/// `std::type_info`. Its own class says what follows it.
#[repr(C)]
pub struct Type {
    /// The word before the functions leads to that class.
    functions: *const *const Type,
    name: *const c_char,
}

/// What follows the type of a class that has several bases, or a virtual one.
#[repr(C)]
struct Bases {
    flags: c_uint,
    count: c_uint,
    list: [Base; 0],
}

#[repr(C)]
struct Base {
    ty: *const Type,
    offset_and_flags: isize,
}

const IS_VIRTUAL: isize = 1;

/// # Safety
/// The type must be one that a C++ compiler wrote.
pub unsafe fn name_of(ty: *const Type) -> *const c_char {
    // SAFETY: the name is a C string. GCC puts a star before that of a type with no linkage.
    unsafe { (*ty).name.add(usize::from(*(*ty).name.cast::<u8>() == b'*')) }
}

/// Null if the value is no `std::exception`.
///
/// # Safety
/// The value must be alive, and have that type.
pub unsafe fn of(value: *const c_void, ty: *const Type) -> *const c_char {
    type What = unsafe extern "C" fn(*const c_void) -> *const c_char;
    // SAFETY: `what` follows the two destructors among the virtual functions. A virtual base's
    // offset is in the value's table of those, at the offset that the type gives.
    unsafe {
        if CStr::from_ptr(name_of(ty)) == c"St9exception" {
            return (*(*value.cast::<*const What>()).add(2))(value);
        }
        let (kind, rest) = (CStr::from_ptr(name_of(*(*ty).functions.sub(1))), ty.add(1));
        if kind == c"N10__cxxabiv120__si_class_type_infoE" {
            return of(value, *rest.cast());
        }
        if kind == c"N10__cxxabiv121__vmi_class_type_infoE" {
            let bases = rest.cast::<Bases>();
            let list = (&raw const (*bases).list).cast::<Base>();
            for base in slice::from_raw_parts(list, (*bases).count as usize) {
                let mut offset = base.offset_and_flags >> 8;
                if base.offset_and_flags & IS_VIRTUAL != 0 {
                    offset = *(*value.cast::<*const isize>()).byte_offset(offset);
                }
                let reason = of(value.byte_offset(offset), base.ty);
                if !reason.is_null() {
                    return reason;
                }
            }
        }
        ptr::null()
    }
}
