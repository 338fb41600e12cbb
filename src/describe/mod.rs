//! Text for logs and traces: a value, a hooked call, or the method that holds an address.
//!
//! Nothing here sends a message or runs the program's code. A pointer that comes from the program
//! may point anywhere, so it is read through `sys::peek` and believed only once the runtime's own tables
//! confirm it. All text is escaped for a terminal.
//!
//! A call may be described in a signal handler, so that path allocates nothing and takes no lock.

mod address;
mod call;
mod draft;
mod escape;
mod object;
pub mod strings;
#[cfg(test)]
mod tests;
mod value;

pub use address::write_address;
pub use call::{write_argument, write_call, write_result};
pub use draft::{Draft, fill, text};
pub use object::write_object;
pub use value::{write_type, write_value};
