//! Runs the runtime's lock-free protocols under every schedule and every outcome of a relaxed load
//! that loom can produce. The modules here have the names of the runtime's: each includes the real
//! files, and stands in for what those need of the rest.
//!
//! Arguments choose models by the start of their names. `LOOM_MAX_PREEMPTIONS` bounds the search.

#![allow(dead_code, unused_imports, reason = "the models use a part of each real file")]
#![allow(clippy::mutable_key_type, reason = "a class is hashed by its address")]

extern crate self as atomic_wait;

#[path = "../../../src/abi/mod.rs"]
mod abi;

mod dispatch;
mod foundation;
mod memory;
mod model;
mod models;
mod selector;
mod sys;

use sys::{wait, wake_all, wake_all as wake_one};

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| name.starts_with(it));
    let chosen: Vec<_> = models::ALL.iter().filter(|(name, _)| is_wanted(name)).collect();
    assert!(!chosen.is_empty(), "no model has such a name");
    for &(name, model) in chosen {
        eprint!("{name}: ");
        eprintln!("{} executions", std::explore(model));
    }
}
