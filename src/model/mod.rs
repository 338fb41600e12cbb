//! Classes and what they hold. All of it changes under one lock, which no send takes on a hit.
//!
//! This module only stores. A change to a class that is in use goes through `dispatch` or `change`,
//! which keep caches and hooks right.

mod built_in;
mod conformance;
mod data;
mod hierarchy;
mod index;
mod ivar;
mod lock;
mod method;
pub mod observer;
pub mod pair;
mod property;
mod protocol;
pub mod registry;
pub mod revision;
pub mod typing;

pub(crate) use built_in::*;
pub use data::*;
pub use index::*;
pub use ivar::*;
pub use lock::*;
pub use method::*;
pub use property::*;
pub use protocol::*;
