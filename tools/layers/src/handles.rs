//! The handle types of the public API are opaque. None has a `pub` field, and only `capi/rust.rs`
//! may give one a `pub` function or constant, but for a few conversions.
//!
//! This check does not see items that a macro generates.

use syn::visit::{self, Visit};
use syn::{Field, Ident, ImplItem, ItemImpl, ItemStruct, ItemUnion, Type, Visibility};

use crate::paths;
use crate::source::{Source, definition, is_private};

const HANDLES: [&str; 14] = [
    "Object",
    "Text",
    "Class",
    "ClassRecord",
    "Sel",
    "SelectorRecord",
    "Method",
    "Ivar",
    "Property",
    "Protocol",
    "Block",
    "Call",
    "Mutex",
    "Condition",
];

/// Conversions to and from pointers, each of which is `unsafe` or cannot be misused.
const CONVERSIONS: [(&str, &str); 7] = [
    ("Text", "new"),
    ("Text", "borrow"),
    ("Text", "bytes"),
    ("Text", "as_ptr"),
    ("Object", "from_ptr"),
    ("Object", "as_ptr"),
    ("Class", "as_ptr"),
];

/// The types that these modules define are not handles, even if they have a handle's name.
const EXEMPT: [&str; 3] = ["loader", "encoding", "typed"];

pub fn check(sources: &[Source]) -> Vec<String> {
    let mut violations = Vec::new();
    for source in sources {
        Checker { sources, source, violations: &mut violations }.visit_file(&source.syntax);
    }
    violations
}

struct Checker<'a> {
    sources: &'a [Source],
    source: &'a Source,
    violations: &'a mut Vec<String>,
}

impl Checker<'_> {
    /// Whether the name means a handle in this file, and not another type of the same name.
    fn is_handle(&self, name: &Ident) -> bool {
        let name = name.to_string();
        if !HANDLES.contains(&name.as_str())
            || visibility_in(self.source, &name).is_some_and(is_private)
        {
            return false;
        }
        if !self.source.is_in(&EXEMPT) {
            return true;
        }
        let top = self.source.module.first();
        let mut neighbors = self.sources.iter().filter(|it| it.module.first() == top);
        let is_defined_here = neighbors.any(|it| visibility_in(it, &name).is_some());
        let is_imported = paths::imports(self.source)
            .iter()
            .any(|it| it.binds(&name) && it.segments.first() != top);
        is_imported || !is_defined_here
    }

    fn refuse_if_public(&mut self, handle: &Ident, member: &str, visibility: &Visibility) {
        if matches!(visibility, Visibility::Public(_)) {
            let source = self.source;
            self.violations
                .push(format!("{source}: `{handle}` is opaque, but its {member} is `pub`"));
        }
    }

    fn check_fields<'a>(&mut self, name: &Ident, fields: impl Iterator<Item = &'a Field>) {
        if self.source.is_in(&EXEMPT) || !self.is_handle(name) {
            return;
        }
        for (index, field) in fields.enumerate() {
            let label = field.ident.as_ref().map_or(index.to_string(), Ident::to_string);
            self.refuse_if_public(name, &format!("field `{label}`"), &field.vis);
        }
    }

    fn check_members(&mut self, name: &Ident, members: &[ImplItem]) {
        for member in members {
            let (label, visibility) = match member {
                ImplItem::Fn(it) if is_conversion(name, &it.sig.ident) => continue,
                ImplItem::Fn(it) => (format!("function `{}`", it.sig.ident), &it.vis),
                ImplItem::Const(it) => (format!("constant `{}`", it.ident), &it.vis),
                _ => continue,
            };
            self.refuse_if_public(name, &label, visibility);
        }
    }
}

impl Visit<'_> for Checker<'_> {
    fn visit_item_struct(&mut self, item: &ItemStruct) {
        self.check_fields(&item.ident, item.fields.iter());
    }

    fn visit_item_union(&mut self, item: &ItemUnion) {
        self.check_fields(&item.ident, item.fields.named.iter());
    }

    // The members of a trait's `impl` cannot be `pub`, so those need no special case.
    fn visit_item_impl(&mut self, item: &ItemImpl) {
        if self.source.module != ["capi", "rust"]
            && let Type::Path(target) = &*item.self_ty
            && let Some(last) = target.path.segments.last()
            && self.is_handle(&last.ident)
        {
            self.check_members(&last.ident, &item.items);
        }
        visit::visit_item_impl(self, item);
    }
}

fn is_conversion(handle: &Ident, function: &Ident) -> bool {
    CONVERSIONS.iter().any(|(ty, name)| handle == ty && function == name)
}

/// The visibility with which the file defines the name, if it does.
fn visibility_in<'a>(source: &'a Source, name: &str) -> Option<&'a Visibility> {
    let mut definitions = source.syntax.items.iter().filter_map(definition);
    definitions.find(|(defined, _)| defined == name).map(|(_, visibility)| visibility)
}
