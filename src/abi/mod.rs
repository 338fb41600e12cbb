//! The layouts that compilers and assembly depend on, and the handles that point at them.
//!
//! A handle is a non-null pointer that is valid for as long as it is used. Making one from a raw
//! pointer is `unsafe`, and so is whatever frees what one points at; all other code relies on that.
//! Outside the crate a handle is opaque.

mod block;
pub mod c_names;
mod cache;
mod class;
mod entry;
mod object;
mod text;

pub use block::*;
pub use cache::*;
pub use class::*;
pub use entry::*;
pub use object::*;
pub use text::*;

/// Objective-C's `BOOL`.
pub type Bool = i8;

/// Whether the type of an unnamed bit-field counts towards its struct's alignment.
pub const UNNAMED_BIT_FIELDS_ALIGN: bool = cfg!(target_arch = "aarch64");
