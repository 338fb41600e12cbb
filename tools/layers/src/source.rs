//! Reads and parses the files of a crate.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use syn::{Item, Visibility};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One file. It displays as its path.
pub struct Source {
    path: PathBuf,
    /// The path of the file's module from the crate's root. It is empty for `lib.rs`.
    pub module: Vec<String>,
    pub syntax: syn::File,
}

impl Source {
    fn read(path: PathBuf, module: Vec<String>) -> Result<Source> {
        let text = fs::read_to_string(&path)?;
        let syntax = syn::parse_file(&text).map_err(|it| format!("{}: {it}", path.display()))?;
        Ok(Source { path, module, syntax })
    }

    /// Whether the file is part of one of these top-level modules.
    pub fn is_in(&self, modules: &[&str]) -> bool {
        self.module.first().is_some_and(|top| modules.contains(&top.as_str()))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

/// Reads every Rust file below the directory, in the order of their paths.
pub fn read_crate(directory: &Path) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    read_folder(directory, &[], &mut sources)?;
    find(&sources, &[]).ok_or_else(|| format!("{} has no lib.rs", directory.display()))?;
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(sources)
}

fn read_folder(folder: &Path, parent: &[String], sources: &mut Vec<Source>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut module = parent.to_vec();
        if name != if parent.is_empty() { "lib" } else { "mod" } {
            module.push(name);
        }
        if path.is_dir() {
            read_folder(&path, &module, sources)?;
        } else if path.extension().is_some_and(|it| it == "rs") {
            sources.push(Source::read(path, module)?);
        }
    }
    Ok(())
}

/// The file of the module with this path.
pub fn find<'a>(sources: &'a [Source], module: &[String]) -> Option<&'a Source> {
    sources.iter().find(|source| source.module == module)
}

pub fn is_private(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Inherited)
}

/// The name and the visibility of an item that defines one name.
pub fn definition(item: &Item) -> Option<(String, &Visibility)> {
    let (name, visibility) = match item {
        Item::Const(it) => (&it.ident, &it.vis),
        Item::Enum(it) => (&it.ident, &it.vis),
        Item::Fn(it) => (&it.sig.ident, &it.vis),
        Item::Mod(it) => (&it.ident, &it.vis),
        Item::Static(it) => (&it.ident, &it.vis),
        Item::Struct(it) => (&it.ident, &it.vis),
        Item::Trait(it) => (&it.ident, &it.vis),
        Item::Type(it) => (&it.ident, &it.vis),
        Item::Union(it) => (&it.ident, &it.vis),
        _ => return None,
    };
    Some((name.to_string(), visibility))
}
