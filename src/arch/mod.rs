//! All that differs between CPUs: the stubs, the register frame, and where each argument travels.

#[cfg_attr(target_arch = "x86_64", path = "x86_64/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64/mod.rs")]
mod cpu;
pub mod entry_points;
mod exit;
mod link;
mod near;
#[cfg(test)]
mod notation;
mod owned;
mod plan;
mod transfer;
mod unsupported;

pub(crate) use cpu::*;
pub use entry_points::*;
pub use exit::*;
pub(crate) use link::*;
pub use owned::*;
pub use plan::*;
pub use transfer::*;
