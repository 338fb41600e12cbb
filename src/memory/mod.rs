//! The life of an object: allocation, reference counts, and all that can be attached to it.
//! Threads that work on unrelated objects of ours share no lock.

pub mod accessor;
pub mod association;
mod count;
pub mod enumeration;
mod extra;
mod foreign;
mod foundation_pools;
mod header;
pub mod instance;
pub mod ivar;
pub mod monitor;
mod native;
pub mod pool;
mod strong;
pub mod weak;

pub use extra::SideData;
pub use foreign::LastReleases;
pub use foundation_pools::FoundationPools;
pub use native::*;
pub use strong::*;
