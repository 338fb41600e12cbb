//! The C API, a submodule for each header: check, convert, call inward. The headers' declarations
//! and comments are generated from these files.
//!
//! # Safety
//! Every pointer argument must be null or point at what its C type says. Null is never a crash.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::missing_safety_doc)]
#![allow(clippy::upper_case_acronyms)]

mod accessors;
mod arc;
mod aspects;
mod blocks;
mod constructors;
mod convert;
mod describe;
mod encoding;
mod exception;
mod gcc;
mod internal;
mod invocation;
mod libobjc2;
mod lookup;
mod message;
mod objc;
mod runtime;
mod rust;
mod sync;
mod typed;
mod types;

pub use accessors::*;
pub use arc::*;
pub use aspects::*;
pub use blocks::*;
pub use describe::*;
pub use encoding::*;
pub use exception::*;
pub use gcc::*;
pub use internal::*;
pub use invocation::*;
pub use libobjc2::*;
pub use lookup::*;
pub use message::*;
pub use objc::*;
pub use runtime::*;
pub use rust::*;
pub use sync::*;
pub use types::*;
