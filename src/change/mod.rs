//! Changes to classes and objects that are in use. Each stores the change in the model, and then
//! brings hooks and caches up to date under the same lock.

mod class;
mod method;
mod object;
mod property;

pub use class::*;
pub use method::*;
pub use object::*;
pub use property::synthesize_property;
