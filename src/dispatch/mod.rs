//! From a class and a selector to the code that runs. A send starts in `arch/*/send.rs`, which
//! probes the `cache` and comes to `arrival` on a miss.

mod arrival;
mod cache;
mod entrance;
mod initialize;
mod invalidate;
mod last_look_up;
pub mod layer;
mod lookup;
mod relay;
mod resolver;
mod send;
mod swizzle;
mod traits;
mod version;
pub mod wrapper;

pub use arrival::{cache_missed, enter_shared};
pub use cache::free_caches;
pub use entrance::returns_in_registers;
pub use initialize::{forget_attempt, has_begun_initializing, initialize};
pub use invalidate::*;
pub use last_look_up::{Purpose, forget_look_up};
pub use lookup::*;
pub use relay::{expect_aliases, follow_imp, note_minding_code};
pub use send::*;
pub use swizzle::*;
pub use version::objc_method_cache_version;

/// What this module keeps for each thread.
#[derive(Default)]
pub struct ThreadLocals {
    resolving: resolver::Resolving,
    inquiries: wrapper::Inquiries,
    last_look_up: last_look_up::LastLookUp,
}
