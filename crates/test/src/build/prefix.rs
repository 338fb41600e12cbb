//! What is read before a source: its project's prefix header, and Foundation.

use std::collections::HashSet;
use std::path::Path;

use super::directives::Directive;
use super::headers::{self, top_module};
use super::modules::USER_INTERFACES;
use super::project::{File, Kind, Project};

/// Each .pch file, with the folder whose sources it is for. The deepest is first.
pub struct Prefixes<'a>(Vec<(&'a Path, &'a File)>);

impl<'a> Prefixes<'a> {
    /// One in a folder such as "Supporting Files" is for the sources around that folder.
    pub fn of(project: &'a Project) -> Prefixes<'a> {
        let scope = |prefix: &'a File| {
            let top = &project.folders[prefix.folder].path;
            let has_sources = |folder: &&Path| {
                let is_supporting = folder.ends_with("Supporting Files") && folder != top;
                !is_supporting && project.sources().any(|it| it.path.starts_with(folder))
            };
            let mut folders = prefix.parent().ancestors().take_while(|it| it.starts_with(top));
            Some((folders.find(has_sources)?, prefix))
        };
        let mut prefixes = Vec::from_iter(project.all(Kind::Prefix).filter_map(scope));
        prefixes.sort_by_key(|(folder, _)| usize::MAX - folder.components().count());
        Prefixes(prefixes)
    }

    /// One that does not test `__OBJC__` was not written for C.
    pub fn for_source(&self, source: &File) -> Option<&'a File> {
        let (_, prefix) = self.0.iter().find(|(folder, _)| source.path.starts_with(folder))?;
        let suits_c = || prefix.text.windows(8).any(|word| word == b"__OBJC__");
        (source.is_objective_c() || suits_c()).then_some(prefix)
    }
}

/// A prefix header that imports Cocoa is that of a target for macOS. Its tests may then call what
/// the library has only there, as FMDB's do.
pub fn is_for_macos(project: &Project) -> bool {
    let imports = |framework| {
        project.all(Kind::Prefix).flat_map(|prefix| &prefix.directives).any(|directive| {
            matches!(directive, Directive::Import(name, _) | Directive::Module(name, _)
                if name.split('/').next() == Some(framework))
        })
    };
    imports("Cocoa") && !imports("UIKit")
}

/// Whether these files import Foundation before they define any macro. If so, it changes nothing
/// to read a precompiled Foundation first, which saves most of the time.
pub fn start_with_foundation(project: &Project, files: &[&File]) -> bool {
    let mut seen = HashSet::new();
    files.iter().find_map(|file| verdict(project, file, &mut seen)).unwrap_or(false)
}

fn verdict<'a>(project: &'a Project, file: &'a File, seen: &mut HashSet<&'a Path>) -> Option<bool> {
    if !seen.insert(&file.real_path) {
        return None;
    }
    let has_foundation =
        |name| ["Foundation", "XCTest"].contains(&name) || USER_INTERFACES.contains(&name);
    file.directives.iter().find_map(|directive| {
        let (framework, headers) = match directive {
            Directive::Definition => return Some(false),
            Directive::Probe(_) => return None,
            Directive::Import(name, _) => {
                (name.split('/').next()?, project.headers_for(name).collect())
            }
            Directive::Module(name, _) => {
                (top_module(name), headers::of_framework(project, top_module(name)))
            }
        };
        if has_foundation(framework) {
            return Some(true);
        }
        // Where the import could mean several, any of them can forbid it.
        headers.into_iter().filter_map(|header| verdict(project, header, seen)).min()
    })
}
