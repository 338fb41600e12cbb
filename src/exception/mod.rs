//! Exceptions, on the system's unwinder. Nothing here depends on the CPU, and no C++ library is
//! linked: `cxx` uses the one that the program has.

pub mod catch;
pub mod cxx;
pub mod handlers;
mod lsda;
pub mod personality;
mod raise;
mod report;
mod throw;
pub mod type_info;
pub mod unwinder;

pub use raise::*;
pub use throw::{rethrow, throw};
