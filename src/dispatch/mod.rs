//! From a class and a selector to the code that runs. A send starts in `arch/*/send.rs`, which
//! probes the `cache` and comes to `lookup` on a miss.

mod cache;
mod entrance;
mod initialize;
mod invalidate;
pub mod layer;
mod lookup;
mod relay;
mod resolver;
mod send;
mod swizzle;
mod traits;
mod version;

pub use cache::free_caches;
pub use entrance::returns_in_registers;
pub use initialize::{forget_attempt, has_begun_initializing, initialize};
pub use invalidate::*;
pub use lookup::*;
pub use relay::{expect_aliases, follow_imp, note_minding_code};
pub use resolver::Resolving;
pub use send::*;
pub use swizzle::*;
pub use version::{objc_method_cache_version, watch_version};
