//! objrt's C API, for Rust code in a process that has the runtime.
//!
//! The declarations are generated from the headers, which document them. Each of C's `id`, `Class`,
//! `SEL` and their like is an `Option` of a handle of its own type, and nil is `None`.
//!
//! A call that can run the program's code may throw an Objective-C exception. [`objrt_try`] catches.

#[allow(non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::upper_case_acronyms)]
#[rustfmt::skip]
mod generated;
mod handles;

pub use generated::*;
pub use handles::*;
