//! `objc-gnustep.h`: the entry points that only libobjc2 has, a file for each noun.

mod block;
mod class;
mod count;
mod selector;
mod slot;

pub use block::*;
pub use class::*;
pub use count::*;
pub use selector::*;
pub use slot::*;

pub use crate::compat::libobjc2::variables::*;
pub use crate::dispatch::objc_method_cache_version;
pub use crate::exception::variables::*;
pub use crate::memory::weak_veto::_objc_weak_load;
