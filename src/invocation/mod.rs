//! Calls as values: signatures, and invocations that can be changed and sent.

mod ffi;
mod forwarded;
mod handler;
mod invoke;
mod object;
mod owned;
mod partial;
mod references;
mod signature;
mod values;

pub use handler::implement_with_handler;
pub use invoke::*;
pub use object::{Maker, NS_INVOCATION};
pub use references::{Family, References, own_object};
pub use signature::*;
pub use values::*;
