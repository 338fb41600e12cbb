//! Reads compiled images into the model: a submodule for each compiler's ABI.

pub mod apple;
pub mod clang;
mod clause;
pub mod divert;
mod enumerate;
pub mod gcc;
pub mod image;
mod list;
pub mod load_callback;
mod load_queue;
pub mod names;
pub mod personality;
mod protocol;
pub mod rebind;
mod register;
pub mod relocations;
pub mod symbols;

pub use enumerate::ClassFilter;
pub use image::Image;
pub use load_queue::LoadQueue;

use crate::abi::{Class, ClassFlags};
use crate::model::{Locked, Members};
use crate::root;

/// Told of each class once it is linked: before its categories, any observer, and its `+load`.
pub type ClassLoaded = fn(Class);

/// The ABI that a class was compiled for. The class's `FORMAT` flags hold its number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Abi {
    Gnustep2 = 1,
    Gcc = 2,
    Apple = 3,
}

impl Abi {
    pub const fn flags(self) -> ClassFlags {
        ClassFlags::from_bits_retain((self as u32) << ClassFlags::FORMAT.bits().trailing_zeros())
    }

    #[inline]
    pub fn of(class: Class) -> Option<Abi> {
        let format = class.flags() & ClassFlags::FORMAT;
        [Abi::Gnustep2, Abi::Gcc, Abi::Apple].into_iter().find(|abi| abi.flags() == format)
    }
}

/// Reads what was emitted for a class or a metaclass, when it is first used.
pub fn compiled_members(lock: &mut Locked, class: Class) -> Members {
    match Abi::of(class) {
        Some(Abi::Gnustep2) => clang::class_members(lock, class),
        Some(Abi::Gcc) => gcc::compiled_members(lock, class),
        Some(Abi::Apple) => apple::class_members(lock, class),
        None => root::built_in_members(lock, class),
    }
}
