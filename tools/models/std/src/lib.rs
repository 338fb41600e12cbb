//! The standard library, with atomics, mutexes, spinning and allocation that loom can see.
//!
//! Loom's own types cannot be in a `static` or in a C layout. These can: each has the usual size,
//! and stands for a loom object that is found by its address. So a `static` starts afresh in each
//! execution, and an atomic or a mutex must not move once it has been used.

mod arc;
mod atomic;
mod execution;
mod mutex;

pub use execution::explore;
pub use std::*;

pub mod alloc {
    pub use crate::execution::{alloc, dealloc};
    pub use std::alloc::*;
}

pub mod hint {
    pub use loom::hint::spin_loop;
}

pub mod sync {
    pub use crate::arc::Arc;
    pub use crate::mutex::{Mutex, MutexGuard};
    pub use std::sync::{PoisonError, TryLockError};

    pub mod atomic {
        pub use crate::atomic::*;
        pub use loom::sync::atomic::{Ordering, fence};
    }
}

pub mod thread {
    pub use loom::thread::{spawn, yield_now};

    pub fn sleep(_: std::time::Duration) {
        yield_now();
    }
}
