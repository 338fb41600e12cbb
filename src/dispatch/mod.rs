//! From a class and a selector to the code that runs.

mod cache;
mod change;
mod initialize;
mod lookup;
mod resolver;
mod send;
mod traits;

pub use cache::free_caches;
pub use change::*;
pub use initialize::{forget_attempt, initialize, set_superclass};
pub use lookup::*;
pub use resolver::Resolving;
pub use send::*;
