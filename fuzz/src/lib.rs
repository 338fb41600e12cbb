//! What must hold for any input. `make fuzz` looks for a counter-example under libFuzzer, and
//! `tests/fuzz.rs` tries seeded inputs on stable Rust.

pub mod api;
pub mod encoding;
pub mod property;
pub mod signature;
