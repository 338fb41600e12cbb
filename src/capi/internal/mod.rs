//! `objc-internal.h`: what objc4 exports and its SDK does not declare.

mod class;
mod object;
mod root;

pub use class::*;
pub use object::*;
pub use root::*;
