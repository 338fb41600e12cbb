//! Typed selectors: one for each distinct signature that a name has had. They are found with no
//! lock, and never freed.
//!
//! Dispatch ignores types, and most programs never ask which a name has. So the types of methods
//! are noted only once [`start_noting`] has been called, and its caller notes the earlier ones.

use std::ffi::CStr;

use super::{Guarded, Index, Keyed, Locked};
use crate::abi::{Sel, SelectorRecord, Text};
use crate::encoding;
use crate::selector::Selector;

struct Name {
    selector: Selector,
    typings: Index<Typing>,
}

struct Typing {
    record: SelectorRecord,
    signature: Box<[u8]>,
}

impl Keyed for Name {
    type Key = Selector;

    fn key(&self) -> &Selector {
        &self.selector
    }
}

impl Keyed for Typing {
    type Key = [u8];

    fn key(&self) -> &[u8] {
        &self.signature
    }
}

static NAMES: Index<Name> = Index::new();
static IS_NOTING: Guarded<bool> = Guarded::new(false);

/// The encoding without its frame offsets, or all of it if it cannot be parsed.
fn signature(types: &CStr) -> Box<[u8]> {
    let types = types.to_bytes();
    let parts: Vec<_> = encoding::split_method(types).into_iter().map(|it| &types[it]).collect();
    if parts.is_empty() { types.into() } else { parts.join(&b' ').into() }
}

/// The typed selectors of this name, newest first.
#[inline]
pub fn all(selector: Selector) -> impl Iterator<Item = Sel> {
    let typings = NAMES.find(&selector).into_iter().flat_map(|name| name.typings.newest_first());
    typings.map(|typing| Sel(&typing.record))
}

/// Spares parsing: a name nearly always comes with the very text that it had before.
fn same_as_newest(selector: Selector, types: Text) -> Option<Sel> {
    all(selector).next().filter(|newest| newest.0.types == Some(types))
}

fn find_or_add(lock: &mut Locked, selector: Selector, types: Text) -> Sel {
    let new_name = || Name { selector, typings: Index::new() };
    let typings = &NAMES.find(&selector).unwrap_or_else(|| NAMES.add(lock, new_name())).typings;
    let signature = signature(types.c_str());
    let typing = typings.find(&signature).unwrap_or_else(|| {
        let types = Some(lock.intern(types.c_str()));
        let record = SelectorRecord { key: selector.key(), types };
        typings.add(lock, Typing { record, signature })
    });
    // SAFETY: typings are never freed.
    unsafe { Sel(&typing.record).note_alias() }
}

/// The selector that carries these types, or ones that differ only in their frame offsets.
pub fn intern(selector: Selector, types: Text) -> Sel {
    same_as_newest(selector, types)
        .unwrap_or_else(|| find_or_add(&mut super::lock(), selector, types))
}

pub fn start_noting(lock: &mut Locked) {
    *IS_NOTING.open(lock) = true;
}

#[inline]
pub(super) fn is_noting(lock: &mut Locked) -> bool {
    *IS_NOTING.open(lock)
}

/// Does not run the iterator before noting has started.
#[inline]
pub fn note(lock: &mut Locked, uses: impl IntoIterator<Item = (Selector, Text)>) {
    if !is_noting(lock) {
        return;
    }
    for (selector, types) in uses {
        if types.first_byte() != 0 && same_as_newest(selector, types).is_none() {
            find_or_add(lock, selector, types);
        }
    }
}
