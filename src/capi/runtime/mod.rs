//! `runtime.h`, a file for each noun.

mod association;
mod block;
mod class;
mod compiled;
mod image;
mod ivar;
mod method;
mod object;
mod pair;
mod pattern;
mod property;
mod protocol;
mod registry;

pub use association::*;
pub use block::*;
pub use class::*;
pub use compiled::*;
pub use image::*;
pub use ivar::*;
pub use method::*;
pub use object::*;
pub use pair::*;
pub use pattern::*;
pub use property::*;
pub use protocol::*;
pub use registry::*;
