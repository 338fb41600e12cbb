//! What `<objc/typed.h>` leaves to the runtime: making an encoding of the types that a compiler
//! saw, and judging them against a method's.

mod access;
mod fit;
mod method;
mod send;
mod site;

pub use fit::Value;
pub use method::require_inherited_types;
pub use send::*;
pub use site::*;
