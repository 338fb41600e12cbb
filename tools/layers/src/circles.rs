//! Within some folders, the files may not import each other in a circle.
//!
//! A name that `mod.rs` re-exports counts as an import of the file that it comes from. A subfolder
//! counts as part of the file that declares it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;

use crate::paths::{self, Path};
use crate::source::{Source, definition, find, is_private};

const FOLDERS: [&str; 2] = ["memory", "exception"];

/// Stands for `mod.rs` among the files of a folder.
const ROOT: &str = "mod";

/// For each file, the files that it imports.
type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn check(sources: &[Source]) -> Vec<String> {
    let mut violations = Vec::new();
    for name in FOLDERS {
        let Some(root) = find(sources, &[name.into()]) else { continue };
        let files = sources.iter().filter(|it| it.is_in(&[name]) && it.module.len() == 2);
        let files = files.map(|file| (file.module[1].as_str(), file)).collect();
        let graph = Folder { name, root, files }.graph(sources);
        let mut circles = Vec::new();
        let mut finished = BTreeSet::new();
        for file in graph.keys() {
            find_circles(&graph, file, &mut Vec::new(), &mut finished, &mut circles);
        }
        violations.extend(circles.iter().map(|it| format!("{root}: circle of imports: {it}")));
    }
    violations
}

struct Folder<'a> {
    name: &'a str,
    root: &'a Source,
    /// Every file but `mod.rs`, by the name of its module.
    files: BTreeMap<&'a str, &'a Source>,
}

impl<'a> Folder<'a> {
    fn graph(&self, sources: &'a [Source]) -> Graph<'a> {
        let mut graph = Graph::from([(ROOT, self.used_by_root())]);
        for source in sources.iter().filter(|it| it.is_in(&[self.name])) {
            let Some(file) = source.module.get(1) else { continue };
            let paths = paths::named_in(source);
            let imported = paths.iter().flat_map(|path| self.reached_by(path));
            graph.entry(file).or_default().extend(imported.filter(|it| it != file));
        }
        graph
    }

    /// The files that the items of `mod.rs` use. Declaring or re-exporting a file is not a use.
    fn used_by_root(&self) -> BTreeSet<&'a str> {
        let items = self.root.syntax.items.iter();
        let code = items.filter(|item| !matches!(item, Item::Mod(_) | Item::Use(_)));
        let names = code.flat_map(|item| identifiers(item.to_token_stream()));
        names.flat_map(|name| self.providers(&name)).filter(|&file| file != ROOT).collect()
    }

    /// The files that a path may lead to.
    fn reached_by(&self, path: &Path) -> Vec<&'a str> {
        match path.segments.as_slice() {
            [folder, rest @ ..] if folder == self.name => match rest.first() {
                Some(name) if name != "*" => self.providers_or_globs(name),
                // Importing the folder itself, or all of its names, puts every file in reach.
                _ => self.files.keys().copied().collect(),
            },
            _ => Vec::new(),
        }
    }

    /// A name with no visible definition comes from a macro, so any glob may be its source.
    fn providers_or_globs(&self, name: &str) -> Vec<&'a str> {
        let (providers, imports) = (self.providers(name), paths::imports(self.root));
        if !providers.is_empty() || imports.iter().any(|path| path.binds(name)) {
            return providers;
        }
        imports.iter().filter(|it| it.is_glob()).filter_map(|it| self.file_of(it)).collect()
    }

    /// The files behind a name in `mod.rs`. A module and a function may have the same name.
    fn providers(&self, name: &str) -> Vec<&'a str> {
        let mut providers = Vec::from_iter(self.files.get_key_value(name).map(|(&file, _)| file));
        let items = self.root.syntax.items.iter().filter(|item| !matches!(item, Item::Mod(_)));
        if items.filter_map(definition).any(|(defined, _)| defined == name) {
            providers.push(ROOT);
        }
        for path in paths::imports(self.root) {
            let provides =
                |file: &&str| path.binds(name) || path.is_glob() && exports(self.files[file], name);
            providers.extend(self.file_of(&path).filter(provides));
        }
        providers
    }

    /// The file of this folder through which a path goes.
    fn file_of(&self, path: &Path) -> Option<&'a str> {
        let [folder, file, ..] = path.segments.as_slice() else { return None };
        self.files.keys().copied().find(|it| folder == self.name && it == file)
    }
}

fn exports(source: &Source, name: &str) -> bool {
    let mut definitions = source.syntax.items.iter().filter_map(definition);
    definitions.any(|(defined, visibility)| defined == name && !is_private(visibility))
        || paths::reexports(source).iter().any(|path| path.binds(name))
}

fn identifiers(code: TokenStream) -> Vec<String> {
    let names = code.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) => identifiers(group.stream()),
        TokenTree::Ident(name) => vec![name.to_string()],
        _ => Vec::new(),
    });
    names.collect()
}

/// Searches depth first, and records a circle for each import that leads back into `trail`.
fn find_circles<'a>(
    graph: &Graph<'a>,
    file: &'a str,
    trail: &mut Vec<&'a str>,
    finished: &mut BTreeSet<&'a str>,
    circles: &mut Vec<String>,
) {
    if let Some(start) = trail.iter().position(|&it| it == file) {
        circles.push(format!("{} -> {file}", trail[start..].join(" -> ")));
    } else if !finished.contains(file) {
        trail.push(file);
        for imported in &graph[file] {
            find_circles(graph, imported, trail, finished, circles);
        }
        trail.pop();
        finished.insert(file);
    }
}
