//! Where imports are found. Xcode finds "Name.h" anywhere in a project, and <Framework/Name.h>
//! anywhere in that framework. Here each framework is a folder of headers that include the real ones.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::directives::Directive;
use super::generated::Generated;
use super::project::{File, Kind, Project};

/// The folder of frameworks that is searched before the system's headers.
const GIVEN: &str = "given";
/// The one that is searched after them, so that a guess hides none.
pub const INFERRED: &str = "inferred";

pub fn add_frameworks(project: &Project, generated: &mut Generated) {
    for folder in &project.folders {
        add_framework(project, &folder.name, GIVEN.as_ref(), generated);
    }
    for name in imported_frameworks(project) {
        add_framework(project, name, INFERRED.as_ref(), generated);
    }
    add_swift_headers(project, INFERRED.as_ref(), generated);
}

/// For the sources of one of the project's folders, whose own headers come first.
pub fn search_flags(project: &Project, own_folder: usize, generated: &Path) -> Vec<PathBuf> {
    let mut flags = vec!["-I".into(), generated.join(GIVEN)];
    flags.extend(["-idirafter".into(), generated.join(INFERRED)]);
    let mut headers = Vec::from_iter(project.all(Kind::Header));
    headers.sort_by_key(|header| header.folder != own_folder);
    let mut seen = HashSet::new();
    for header in headers {
        let top = &project.folders[header.folder].path;
        for folder in header.parent().ancestors().take_while(|it| it.starts_with(top)) {
            if seen.insert(folder) {
                flags.extend(["-iquote".into(), folder.into(), "-idirafter".into(), folder.into()]);
            }
        }
    }
    flags
}

/// A framework is named after a folder, or else after its umbrella header, as is Source/Name.h.
pub fn of_framework<'a>(project: &'a Project, name: &str) -> Vec<&'a File> {
    let is_in_folder = |header: &&File| {
        let folder = &project.folders[header.folder];
        folder.name == name || folder.relative(header.parent()).iter().any(|part| part == name)
    };
    let mut headers = Vec::from_iter(project.all(Kind::Header).filter(is_in_folder));
    // Of two with one name, the public one is in include/Name.
    headers.sort_by_key(|header| !header.parent().ends_with(Path::new("include").join(name)));
    if let Some(umbrella) = project.headers_for(&format!("{name}.h")).next()
        && !is_in_folder(&umbrella)
    {
        headers.extend(project.all(Kind::Header).filter(|it| it.folder == umbrella.folder));
    }
    headers
}

/// A line that includes the header from anywhere.
pub fn inclusion(directive: &str, header: &File) -> String {
    match header.real_path.to_string_lossy() {
        path if path.contains('"') => format!("#{directive} <{path}>\n"),
        path => format!("#{directive} \"{path}\"\n"),
    }
}

/// These files, and every header of the project that they may come to import or ask about.
pub fn within_reach<'a>(project: &'a Project, mut pending: Vec<&'a File>) -> Vec<&'a Path> {
    let (mut reached, mut seen) = (Vec::new(), HashSet::new());
    while let Some(file) = pending.pop() {
        reached.push(&*file.path);
        for directive in &file.directives {
            let headers = match directive {
                Directive::Import(name, _) | Directive::Probe(name) => {
                    project.headers_for(name).collect()
                }
                Directive::Module(name, _) => of_framework(project, top_module(name)),
                Directive::Definition => continue,
            };
            pending.extend(headers.into_iter().filter(|header| seen.insert(&*header.path)));
        }
    }
    reached
}

pub fn top_module(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn imported_frameworks(project: &Project) -> BTreeSet<&str> {
    let names = project.directives().filter_map(|directive| match directive {
        Directive::Import(name, _) | Directive::Probe(name) => Some(name.split_once('/')?.0),
        _ => None,
    });
    let is_given = |name| project.folders.iter().any(|folder| folder.name == name);
    names.filter(|&name| !["", ".", ".."].contains(&name) && !is_given(name)).collect()
}

fn add_framework(project: &Project, name: &str, place: &Path, generated: &mut Generated) {
    let headers = of_framework(project, name);
    for header in &headers {
        generated.add(place.join(name).join(header.name()), inclusion("include", header));
    }
    // An import may also spell out the subfolders.
    for header in headers.iter().filter(|it| project.folders[it.folder].name == name) {
        let relative = project.folders[header.folder].relative(&header.path);
        generated.add(place.join(name).join(relative), inclusion("include", header));
    }
}

/// Xcode writes Target-Swift.h from a target's Swift files. With those left out, it declares nothing.
/// Code that asks whether it is there can do without it.
fn add_swift_headers(project: &Project, place: &Path, generated: &mut Generated) {
    let is_optional = project
        .directives()
        .any(|it| matches!(it, Directive::Probe(name) if name.ends_with("-Swift.h")));
    if is_optional || project.all(Kind::Swift).next().is_none() {
        return;
    }
    for directive in project.directives() {
        if let Directive::Import(name, _) = directive
            && name.ends_with("-Swift.h")
            && !name.starts_with('/')
            && !name.contains("..")
            && project.headers_for(name).next().is_none()
        {
            generated.add(place.join(name), "// Swift is not compiled.\n");
        }
    }
}
