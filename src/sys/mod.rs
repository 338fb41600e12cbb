//! What the runtime needs of the process: threads, locks, executable pages, errors.

mod address_set;
mod callback;
pub mod checkers;
pub mod errno;
mod error;
pub mod fence;
pub mod fork;
pub mod futex;
pub mod hazard;
mod lock;
pub mod names;
mod once_box;
pub mod pages;
pub mod peek;
mod read_mostly;
mod spin_lock;
mod stack;
pub mod stripe;
mod syscall;
mod thread;
pub mod trampoline;
pub mod tsan;

pub use address_set::AddressSet;
pub use callback::CallbackCell;
pub use errno::KeptErrno;
pub(crate) use error::*;
pub use lock::*;
pub use once_box::OnceBox;
pub(crate) use read_mostly::read_mostly;
pub use spin_lock::SpinLock;
pub use stack::{own_stack, readable_stack_above, stack_left_below};
pub use thread::Thread;

use foldhash::fast::FixedState;

/// Maps and sets that can be made in a `static`.
pub type Map<K, V> = hashbrown::HashMap<K, V, FixedState>;
pub type Set<T> = hashbrown::HashSet<T, FixedState>;
pub const HASHER: FixedState = FixedState::with_seed(0);
