//! An Objective-C runtime for Linux, with Apple's API and with hooks built into dispatch.
//!
//! [`typed`] is the interface for safe Rust, and [`capi`] has every function of the C headers. Each
//! module below uses only those above it, and `seam` for the few names that go the other way.

mod abi;

pub mod encoding;

mod arch;

mod sys;

mod attach;

mod selector;

mod pattern;

mod foundation;

mod model;

mod dispatch;

mod factory;

mod memory;

mod block;

mod exception;

mod invocation;

mod forward;

mod hook;

mod typecheck;

mod describe;

mod change;

mod root;

mod loader;

mod compat;

mod startup;

pub mod capi;

// The C libraries have no use for it.
#[cfg(not(feature = "standalone"))]
pub mod typed;

mod debugger;

mod seam;
