//! Calls as values: signatures, and invocations that can be changed and sent.

mod ffi;
mod handler;
mod held;
mod invoke;
mod owned;
#[allow(dead_code)]
mod references;
mod signature;
mod values;

pub use handler::implement_with_handler;
pub use held::HeldValues;
pub use invoke::*;
pub use owned::pointer_at;
#[allow(unused_imports)]
pub use references::{Family, References};
pub use signature::*;
pub use values::*;
