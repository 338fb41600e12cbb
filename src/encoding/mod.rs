//! Type, method and property encodings: parsing, sizes and alignments.
//!
//! Reads what clang and GCC write, for GNU and for Apple targets. Encodings are untrusted: parsing
//! takes time linear in their length, arrays are never expanded, and a fault is an [`Error`] with
//! its offset.

#![forbid(unsafe_code)]

mod comparison;
mod declaration;
mod error;
mod layout;
mod method;
mod outline;
mod parser;
pub mod property;
#[cfg(test)]
mod tests;
mod types;

pub(crate) use declaration::declare;
pub use error::Error;
pub use method::{MethodTypes, Parameter, parse_method, plain_method_types, split_method};
pub(crate) use method::{PartialTypes, method_parts, parse_method_partly};
pub(crate) use outline::Outline;
pub use parser::parse_type;
pub use types::{Field, Kind, Type};

/// The longest encoding that is read, in bytes.
pub const MAX_LENGTH: usize = 1 << 20;

/// How many types may enclose another. It bounds every recursion over a [`Type`].
const MAX_DEPTH: usize = 256;
