//! The classes of blocks. A literal names its class by the address of an exported array, so the
//! class records are built in those arrays, wherever the dynamic linker has put them.

#![allow(non_upper_case_globals)]

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use crate::abi::{Class, ClassRecord};

/// Its address is the class of a block on the stack.
#[unsafe(no_mangle)]
pub static mut _NSConcreteStackBlock: [*mut c_void; 32] = [null_mut(); 32];
/// Its address is the class of a block that captures nothing.
#[unsafe(no_mangle)]
pub static mut _NSConcreteGlobalBlock: [*mut c_void; 32] = [null_mut(); 32];
/// Its address is the class of a block that has been copied.
#[unsafe(no_mangle)]
pub static mut _NSConcreteMallocBlock: [*mut c_void; 32] = [null_mut(); 32];

#[inline]
pub fn heap_class() -> Class {
    // SAFETY: start-up built a class record in the array.
    Class(unsafe { &*(&raw const _NSConcreteMallocBlock).cast() })
}

/// Nothing if a rival library has left it no room.
pub fn stack_class() -> Option<Class> {
    let place = (&raw mut _NSConcreteStackBlock).cast();
    // SAFETY: start-up built a class record in the array, if it had room.
    has_room_for_class(place).then(|| Class(unsafe { &*place }))
}

/// Whether a class record fits at the address of one of the arrays. It does not if another library
/// defines the symbol as a single word, and a program that is not PIE has copied that definition.
pub fn has_room_for_class(place: *mut ClassRecord) -> bool {
    const RTLD_DL_SYMENT: c_int = 1;
    let (mut image, mut symbol) = (MaybeUninit::uninit(), null_mut::<libc::Elf64_Sym>());
    // SAFETY: the call fills in both if it finds a symbol, and a library that is bound to stays.
    unsafe {
        libc::dladdr1(place.cast(), image.as_mut_ptr(), (&raw mut symbol).cast(), RTLD_DL_SYMENT);
        symbol.as_ref().is_none_or(|symbol| symbol.st_size >= size_of::<ClassRecord>() as u64)
    }
}
