//! Typed selectors. Dispatch ignores types, and programs seldom ask which a name has, so no index
//! of them is stored: a question searches the modules and the classes.

use std::ffi::CStr;

use crate::abi::{Class, Sel, SelectorRecord, Text};
use crate::encoding;
use crate::loader::gcc::records::Compiled;
use crate::loader::gcc::{classes, module};
use crate::model::{self, Guarded, Locked, MethodKind, Protocol, Section, registry};
use crate::selector::Selector;
use crate::sys::{HASHER, Map};

/// The typed selectors that have been handed out, one for each distinct signature of a name.
static TYPED: Guarded<Map<Selector, Vec<Sel>>> = Guarded::new(Map::with_hasher(HASHER));

/// Whether two encodings differ in nothing but their frame offsets.
fn are_alike(a: &CStr, b: &CStr) -> bool {
    fn parts(types: &CStr) -> Vec<&[u8]> {
        let types = types.to_bytes();
        encoding::split_method(types).into_iter().map(|span| &types[span]).collect()
    }
    a == b || Some(parts(a)).filter(|parts| !parts.is_empty()) == Some(parts(b))
}

fn intern_locked(lock: &mut Locked, selector: Selector, types: Text) -> Sel {
    let mut known = TYPED.open(lock).get(&selector).into_iter().flatten().copied();
    let fits = |sel: &Sel| sel.0.types.is_some_and(|t| are_alike(t.c_str(), types.c_str()));
    known.find(fits).unwrap_or_else(|| {
        let types = Some(lock.intern(types.c_str()));
        let sel = Sel(Box::leak(Box::new(SelectorRecord { key: selector.key(), types })));
        TYPED.open(lock).entry(selector).or_default().push(sel);
        sel
    })
}

pub fn intern(selector: Selector, types: Option<Text>) -> Sel {
    types.map_or(selector.into(), |types| intern_locked(&mut model::lock(), selector, types))
}

fn method_types(name: Text) -> Vec<Text> {
    let mut found = Vec::new();
    for symbols in module::all() {
        let of_classes = symbols.classes().flat_map(|class| [class, class.metaclass()]);
        let of_categories = symbols.categories().flat_map(|c| [c.methods(false), c.methods(true)]);
        let methods = of_classes
            .filter_map(Compiled::of)
            .flat_map(Compiled::methods)
            .chain(of_categories.flatten());
        found.extend(methods.filter(|method| method.name == name).map(|m| m.types));
    }
    found
}

fn protocol_types(selector: Selector) -> impl Iterator<Item = Text> {
    let sections = [true, false].map(|instance| Section { required: true, instance });
    let compiled = Protocol::all().into_iter().filter(|p| p.0.isa == classes::PROTOCOL.class());
    compiled
        .flat_map(move |protocol| sections.map(|section| protocol.methods(section)))
        .flatten()
        .filter(move |method| method.name.canonical() == selector)
        .map(|method| method.types)
}

/// A selector for each distinct signature that the name has anywhere in the process.
pub fn all_typed(selector: Selector) -> Vec<Sel> {
    let sends = module::all().into_iter().flat_map(|symbols| symbols.selectors());
    let sends = sends.filter(|sel| sel.canonical() == selector);
    let mut found: Vec<_> = sends.filter_map(|sel| sel.0.types).collect();
    found.extend(method_types(selector.name()));
    found.extend(protocol_types(selector));
    let lock = &mut model::lock();
    let sides = registry::all().into_iter().flat_map(|class| [class, class.metaclass()]);
    let added = |side: Class| side.data(lock).methods.find(selector);
    let added = sides.filter(|side| side.has_data()).filter_map(added);
    found.extend(added.filter(|method| method.is(MethodKind::Ordinary)).map(|m| m.types()));
    for types in found.into_iter().filter(|types| !types.bytes().is_empty()) {
        intern_locked(lock, selector, types);
    }
    TYPED.open(lock).get(&selector).cloned().unwrap_or_default()
}

/// The typed selector of a name that has just one signature.
pub fn only_typed(selector: Selector) -> Option<Sel> {
    <[Sel; 1]>::try_from(all_typed(selector)).ok().map(|[only]| only)
}

/// The selector of this name, if the name has been used. A compiled method counts as a use, though
/// its name is not interned until its class is used.
pub fn find(name: Text) -> Option<Selector> {
    Selector::find(name)
        .or_else(|| (!method_types(name).is_empty()).then(|| Selector::intern(name)))
}
