//! `objc-gcc.h`: the entry points that only GCC's runtime has, a file for each noun.

mod class;
mod encoding;
mod memory;
mod mutex;
mod selector;
mod thread;

pub use class::*;
pub use encoding::*;
pub use memory::*;
pub use mutex::*;
pub use selector::*;
pub use thread::*;

pub use crate::compat::gcc::variables::*;
pub use crate::loader::load_callback::_objc_load_callback;
