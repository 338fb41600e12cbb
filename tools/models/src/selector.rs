//! Selectors whose keys all choose the same bucket.

use std::ptr;

use crate::abi::{Entry, EntryKind};

#[derive(Clone, Copy)]
pub struct Selector(pub usize);

pub struct SelectorFlags;

impl SelectorFlags {
    pub const CACHED: SelectorFlags = SelectorFlags;
}

#[repr(align(256))]
struct Key(Entry);

pub extern "C-unwind" fn never_called() {}

static KEYS: [Key; 3] =
    [const { Key(Entry::new(EntryKind::Missing, ptr::null(), None, never_called)) }; 3];

impl Selector {
    pub fn key(self) -> &'static Entry {
        &KEYS[self.0].0
    }

    pub fn set(self, _: SelectorFlags) {}
}

pub mod known {
    pub const INITIALIZE: super::Selector = super::Selector(0);
    pub use {INITIALIZE as IS_DEALLOCATING, INITIALIZE as TRY_RETAIN};
    pub use {INITIALIZE as ALLOWS_WEAK_REFERENCE, INITIALIZE as RETAIN_WEAK_REFERENCE};
}
