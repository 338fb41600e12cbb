//! What `<objc/typed.h>` leaves to the runtime: making an encoding of the types that a compiler
//! saw, and judging them against a method's.

mod access;
mod fit;
mod send;
mod site;

pub use send::*;
pub use site::*;
