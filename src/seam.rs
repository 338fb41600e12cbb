//! The names that a module may use although they belong to a later one. A test allows ten.

// The stubs' entries into Rust.
pub use crate::dispatch::{cache_missed, enter_shared};
pub use crate::forward::forward_message;
pub use crate::hook::find_free_record;

// A compiled class's lists are read when the class is first used.
pub use crate::loader::compiled_members;

// A death holds its object's class, and disposes of a class that the object had to itself.
pub use crate::change::{ClassHold, dispose_class};

// State that a lower module stores in line, so that hot paths reach it with no look-up.
pub use crate::hook::ObjectHooks;
pub use crate::startup::ThreadLocals;

// What is in force until a Foundation is registered.
pub use crate::compat::NO_FOUNDATION;
