//! A module may use only those declared before it in `lib.rs`, and `seam`.

use syn::Item;

use crate::paths;
use crate::source::{Source, find};

pub fn check(sources: &[Source]) -> Vec<String> {
    let root = find(sources, &[]).into_iter().flat_map(|root| &root.syntax.items);
    let modules = Vec::from_iter(root.filter_map(|item| match item {
        Item::Mod(module) => Some(module.ident.to_string()),
        _ => None,
    }));
    let mut violations = Vec::new();
    for (rank, module) in modules.iter().enumerate() {
        for source in sources.iter().filter(|source| source.is_in(&[module])) {
            for path in paths::named_in(source) {
                let name = path.segments.first().map_or("self", String::as_str);
                if name != "seam" && !modules[..=rank].iter().any(|it| it == name) {
                    violations.push(format!(
                        "{source}: `{module}` may not use `crate::{name}`, \
                         only `seam` and the modules before it in lib.rs"
                    ));
                }
            }
        }
    }
    violations
}
