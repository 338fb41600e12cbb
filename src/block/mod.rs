//! The blocks runtime, and blocks as IMPs.

mod capture;
pub mod class;
pub mod imp;
mod literal;

pub use capture::*;
pub use literal::*;
