//! Calls as values: signatures, and invocations that can be changed and sent.

mod ffi;
mod handler;
mod held;
mod invoke;
mod owned;
mod signature;
mod values;

pub use handler::implement_with_handler;
pub use held::HeldValues;
pub use invoke::*;
pub use owned::pointer_at;
pub use signature::*;
pub use values::*;
