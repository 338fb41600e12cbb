//! Calls as values: signatures, and invocations that can be changed and sent.

mod ffi;
mod invoke;
mod owned;
mod signature;
mod values;

pub use invoke::*;
pub use owned::{HeldValues, pointer_at};
pub use signature::*;
pub use values::*;
