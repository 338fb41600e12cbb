//! Compiled images: a submodule for each compiler's ABI.

pub mod clang;
mod enumerate;
pub mod gcc;
mod image;
pub mod lookup;
pub mod names;
mod register;

pub use enumerate::ClassFilter;
pub use image::Image;

use crate::abi::{Class, ClassFlags};
use crate::model::{Locked, Members};
use crate::root;

/// Reads what was emitted for a class or a metaclass, when it is first used.
pub fn compiled_members(lock: &mut Locked, class: Class) -> Members {
    if class.is(ClassFlags::CLANG) {
        return clang::class_members(lock, class);
    }
    if class.is(ClassFlags::GCC) {
        return gcc::compiled_members(lock, class);
    }
    root::built_in_members(lock, class)
}
