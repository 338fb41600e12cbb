//! Compiled images: a submodule for each compiler's ABI.

mod enumerate;
mod image;
pub mod lookup;

pub use enumerate::ClassFilter;
pub use image::Image;

use crate::abi::Class;
use crate::model::{Locked, Members};
use crate::root;

/// Reads what was emitted for a class or a metaclass, when it is first used.
pub fn compiled_members(lock: &mut Locked, class: Class) -> Members {
    root::built_in_members(lock, class)
}
