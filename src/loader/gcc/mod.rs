//! GCC's ABI, module version 8. What else its runtime offers is in `compat/gcc`.
//!
//! Every object file registers itself, in any order. Its classes are used where they are, and
//! loading does no more than link them: their lists are read when a class is first used.

pub mod classes;
mod members;
pub mod module;
pub mod personality;
mod protocol;
pub mod records;

pub use members::compiled_members;
