//! Exceptions.

mod raise;

pub use raise::*;
