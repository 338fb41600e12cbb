//! Text for logs and traces: a value, a hooked call, or the method that holds an address.
//!
//! Nothing here sends a message or runs the program's code. A pointer that comes from the program
//! may point anywhere, so it is read through `sys::peek` and believed only once the runtime's own tables
//! confirm it. All text is escaped for a terminal.

mod address;
mod call;
mod escape;
mod memo;
mod object;
#[cfg(test)]
mod tests;
mod value;

pub use address::write_address;
pub use call::write_call;
pub use memo::{KeptMemo, with_text};
pub use value::{write_type, write_value};
