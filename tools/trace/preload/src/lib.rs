//! The library that objrt-trace preloads. It hooks methods through the runtime's public API, and
//! reports their calls to the session.
//!
//! It sends no messages, keeps no descriptors, and leaves `errno` as it found it.

mod call;
mod counting;
mod events;
mod hooks;
mod runtime;
mod selection;
mod startup;
mod thread;
mod value;
