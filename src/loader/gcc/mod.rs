//! GCC's ABI, module version 8, and the services that only its runtime has.
//!
//! Every object file registers itself, in any order. Its classes are used where they are, and
//! loading does no more than link them: their lists are read when a class is first used.

pub mod classes;
pub mod encoding;
pub mod forwarding;
pub mod invocation;
mod members;
mod module;
pub mod mutex;
pub mod personality;
mod protocol;
mod records;
pub mod selectors;
pub mod thread;

pub use members::compiled_members;
pub use module::load;
pub use records::Module;
