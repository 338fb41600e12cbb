//! Questions about the types that a name has anywhere in the process. The first one notes all that
//! the modules, protocols and classes have; from then on each notes its own as it arrives.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use smallvec::SmallVec;

use crate::abi::{Sel, Text};
use crate::loader::clang;
use crate::loader::gcc::{classes, module};
use crate::model::{self, Protocol, Section, registry, typing};
use crate::selector::Selector;

static IS_COMPLETE: AtomicBool = AtomicBool::new(false);

#[inline]
pub fn complete_typings() {
    if !IS_COMPLETE.load(Acquire) {
        note_earlier_typings();
    }
}

/// Noting twice does no harm, so threads may do this at once, and while a module is being loaded.
#[cold]
fn note_earlier_typings() {
    typing::start_noting(&mut model::lock());
    clang::note_typings(&mut model::lock());
    for symbols in module::all() {
        typing::note(&mut model::lock(), symbols.typings());
    }
    for protocol in Protocol::all().into_iter().filter(|p| p.0.isa == classes::PROTOCOL.class()) {
        for instance in [true, false] {
            let methods = Vec::from_iter(protocol.methods(Section { required: true, instance }));
            typing::note(&mut model::lock(), methods.iter().rev().map(|it| it.typing()));
        }
    }
    let lock = &mut model::lock();
    for side in registry::all().into_iter().flat_map(|class| [class, class.metaclass()]) {
        side.note_typings(lock, usize::MAX);
    }
    IS_COMPLETE.store(true, Release);
}

pub fn intern(selector: Selector, types: Option<Text>) -> Sel {
    types.map_or(selector.into(), |types| typing::intern(selector, types))
}

/// A name seldom has more signatures than fit in line.
pub type Selectors = SmallVec<[Sel; 4]>;

/// A selector for each distinct signature of the name, oldest first.
pub fn all_typed(selector: Selector) -> Selectors {
    complete_typings();
    let mut all = Selectors::from_iter(typing::all(selector));
    all.reverse();
    all
}

pub fn untyped_and_typed(selector: Selector) -> Selectors {
    let mut all = all_typed(selector);
    all.insert(0, selector.into());
    all
}

/// The typed selector of a name that has just one signature.
pub fn only_typed(name: Text) -> Option<Sel> {
    let mut all = typing::all(find(name)?);
    all.next().filter(|_| all.next().is_none())
}

/// The selector of this name, if the name has been used. A compiled method counts as a use, though
/// loading does not intern its name.
#[inline]
pub fn find(name: Text) -> Option<Selector> {
    complete_typings();
    Selector::find(name)
}
