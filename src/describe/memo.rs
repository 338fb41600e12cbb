//! What a thread remembers between descriptions, so that the usual one takes no lock.

use std::cell::Cell;
use std::fmt;

use super::escape::Escaped;
use crate::foundation::{self, StringLayout};
use crate::model::registry;
use crate::selector::{self, Selector};
use crate::sys::peek;
use crate::sys::{KeptErrno, Map, Thread};

/// A copy of what is shown of a class, since another thread may dispose of the class itself.
pub struct KnownClass {
    /// Already escaped.
    pub name: String,
    pub string_layout: Option<StringLayout>,
}

#[derive(Default)]
pub struct Memo {
    /// By address. A new class may get that of one that was disposed of.
    classes: Map<usize, KnownClass>,
    disposals: usize,
    /// By key.
    selectors: Map<usize, Selector>,
}

impl Memo {
    /// The class at this address, if it has been met.
    pub fn class(&self, address: usize) -> Option<&KnownClass> {
        self.classes.get(&address)
    }

    /// Meets the class that is at one of these addresses, if there is one.
    pub fn seek_class(&mut self, addresses: [usize; 2]) {
        registry::inspect_at(&addresses, |class| {
            let name = Escaped(class.name.bytes()).to_string();
            let string_layout = foundation::current().values.string_layout(class);
            self.classes.insert(class.as_ptr().addr(), KnownClass { name, string_layout });
        });
    }

    pub fn selector(&mut self, address: usize) -> Option<Selector> {
        if let Some(&known) = self.selectors.get(&selector::canonical_address(address)) {
            return Some(known);
        }
        let key = address.is_multiple_of(align_of::<usize>()).then(|| peek::word(address))??;
        let selector = self.selectors.get(&key).copied().or_else(|| Selector::with_key(key))?;
        self.selectors.insert(key, selector);
        Some(selector)
    }
}

/// A description in the making.
#[derive(Default)]
pub struct Draft {
    pub(super) text: String,
    pub(super) memo: Memo,
}

/// Empty until the thread first describes something.
#[derive(Default)]
pub struct KeptMemo(Cell<Option<Box<Draft>>>);

impl KeptMemo {
    pub fn clear(&self) {
        self.0.take();
    }
}

/// Gives `deliver` the text that `write` makes.
pub fn with_text<T>(
    write: impl FnOnce(&mut Draft) -> fmt::Result,
    deliver: impl FnOnce(&str) -> T,
) -> T {
    let _errno = KeptErrno::new();
    let kept = &Thread::current().locals.memo.0;
    // Taken out, so that a signal handler which comes in between gets one of its own.
    let mut draft = kept.take().unwrap_or_default();
    let disposals = registry::disposals();
    if draft.memo.disposals != disposals {
        draft.memo.classes.clear();
        draft.memo.disposals = disposals;
    }
    draft.text.clear();
    // Writing to a string cannot fail.
    let _ = write(&mut draft);
    let result = deliver(&draft.text);
    kept.set(Some(draft));
    result
}
