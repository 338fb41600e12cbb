//! Calls as values: signatures, and invocations that can be changed and sent.

mod ffi;
mod handler;
mod held;
mod invoke;
mod owned;
mod partial;
mod references;
mod signature;
mod values;

pub use handler::implement_with_handler;
pub use held::HeldValues;
pub use invoke::*;
pub use references::{Family, References, own_object};
pub use signature::*;
pub use values::*;
