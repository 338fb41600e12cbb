//! `seam` is the one way around the order of modules, so it must stay small. It may re-export only
//! a few names, and neither a glob nor a whole module.

use syn::Item;

use crate::paths;
use crate::source::{Source, find, is_private};

const MAX_NAMES: usize = 10;

pub fn check(sources: &[Source]) -> Vec<String> {
    let Some(seam) = find(sources, &["seam".into()]) else { return Vec::new() };
    let reexports = paths::reexports(seam);
    let mut violations = Vec::new();
    let count = reexports.len();
    if count > MAX_NAMES {
        violations.push(format!("{seam}: re-exports {count} names, and the limit is {MAX_NAMES}"));
    }
    for path in &reexports {
        let name = path.segments.join("::");
        if path.is_glob() {
            violations.push(format!("{seam}: re-exports the glob `{name}`"));
        } else if is_module(sources, &path.segments) {
            violations.push(format!("{seam}: re-exports the whole module `{name}`"));
        }
    }
    for item in &seam.syntax.items {
        if let Item::Mod(module) = item
            && !is_private(&module.vis)
        {
            violations.push(format!("{seam}: exports the whole module `{}`", module.ident));
        }
    }
    violations
}

/// Whether `seam` gets a module by naming this path. A private module does not count, since the
/// path then means a function of the same name.
fn is_module(sources: &[Source], path: &[String]) -> bool {
    let Some((name, parent)) = path.split_last() else { return true };
    let Some(source) = find(sources, parent) else { return false };
    let is_declared = source.syntax.items.iter().any(|item| {
        matches!(item, Item::Mod(it) if it.ident == name && (parent.is_empty() || !is_private(&it.vis)))
    });
    is_declared
        || paths::reexports(source).iter().any(|it| {
            let target = match it.segments.split_last() {
                Some((_, from)) if it.is_glob() => [from, std::slice::from_ref(name)].concat(),
                _ if it.binds(name) => it.segments.clone(),
                _ => return false,
            };
            // Following only longer paths ensures that the search ends.
            target.len() > path.len() && is_module(sources, &target)
        })
}
