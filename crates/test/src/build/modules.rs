//! `@import`, as the import of a header. clang reads a copy of each file that has one, under the
//! file's own name and with its line numbers.
//!
//! So a library needs no module map, its headers need not stand alone, and `@import` also works in
//! Objective-C++. A prefix header gets the same treatment, and has Foundation for Cocoa or UIKit:
//! Xcode's templates put those there whether or not the code uses them.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::directives::Directive;
use super::generated::{Generated, unique_name};
use super::headers::{self, top_module};
use super::project::{File, Kind, Project};

pub const USER_INTERFACES: [&str; 3] = ["AppKit", "Cocoa", "UIKit"];

#[rustfmt::skip]
const DARWIN: &[&str] = &[
    "assert.h", "ctype.h", "dirent.h", "dlfcn.h", "errno.h", "fcntl.h", "float.h", "limits.h",
    "math.h", "pthread.h", "signal.h", "stdbool.h", "stdint.h", "stdio.h", "stdlib.h", "string.h",
    "time.h", "unistd.h", "libkern/OSAtomic.h", "mach/mach_time.h", "os/lock.h", "sys/stat.h",
    "sys/time.h",
];

pub fn rewriting_flags(project: &Project, generated: &mut Generated) -> Result<Vec<PathBuf>> {
    let (mut flags, mut seen) = (Vec::new(), HashSet::new());
    for file in project.files.iter().chain(&project.excluded_headers) {
        if seen.insert(&file.real_path)
            && let Some(text) = rewritten(project, file, generated)
        {
            let copy = generated.add(format!("rewritten/{}", unique_name(&file.path)), text);
            let original = file.path.to_string_lossy();
            ensure!(!original.contains(';'), "clang cannot take the ';' in the path {original}");
            let pair = format!("{original};{}", copy.display());
            flags.extend(["-Xclang", "-remap-file", "-Xclang", &pair].map(PathBuf::from));
        }
    }
    Ok(flags)
}

fn rewritten(project: &Project, file: &File, generated: &mut Generated) -> Option<Vec<u8>> {
    let is_replaced = |name| file.kind == Kind::Prefix && USER_INTERFACES.contains(&name);
    let (mut text, mut done) = (Vec::new(), 0);
    for directive in &file.directives {
        let (place, replacement) = match directive {
            Directive::Import(name, place) if name.split('/').next().is_some_and(is_replaced) => {
                (place, "<Foundation/Foundation.h>".into())
            }
            Directive::Module(name, place) => {
                let name = if is_replaced(top_module(name)) { "Foundation" } else { name };
                let header = header_of(project, name, generated);
                (place, format!("#import <{header}>{}", line_break(&file.text, place.end)))
            }
            _ => continue,
        };
        text.extend(&file.text[done..place.start]);
        text.extend(replacement.bytes());
        done = place.end;
    }
    (done > 0).then(|| [&text, &file.text[done..]].concat())
}

/// Code that follows on the same line must be moved to the next, and keep its number.
fn line_break(text: &[u8], end: usize) -> String {
    match text[end..].iter().find(|it| !b" \t".contains(it)) {
        None | Some(b'\n' | b'\r') => String::new(),
        _ if text[end..].trim_ascii_start().starts_with(b"//") => String::new(),
        _ => format!("\n#line {}\n", text[..end].split(|&it| it == b'\n').count()),
    }
}

fn header_of(project: &Project, module: &str, generated: &mut Generated) -> String {
    let top = top_module(module);
    let system =
        |names: &[&str]| String::from_iter(names.iter().map(|it| format!("#import <{it}>\n")));
    let text = match (public_headers(project, module), top) {
        (own, _) if !own.is_empty() => {
            own.iter().map(|it| headers::inclusion("import", it)).collect()
        }
        (_, "Darwin") => system(DARWIN),
        (_, "ObjectiveC") => system(&["Foundation/NSObject.h", "objc/runtime.h", "objc/message.h"]),
        (_, "Dispatch") => return "dispatch/dispatch.h".into(),
        (_, "os") => return format!("os/{}.h", module.split('.').nth(1).unwrap_or("lock")),
        (_, "SQLite3" | "zlib") => return format!("{}.h", top.to_lowercase()),
        _ => return format!("{top}/{top}.h"),
    };
    let name = format!("objrt-test-modules/{module}.h");
    generated.add(format!("{}/{name}", headers::INFERRED), text);
    name
}

/// The umbrella header, and a submodule's own. With no umbrella, those in include/, or else all.
fn public_headers<'a>(project: &'a Project, module: &str) -> Vec<&'a File> {
    // A folder of categories may well be called Foundation.
    if ["Foundation", "XCTest"].contains(&top_module(module)) {
        return Vec::new();
    }
    let mut all = headers::of_framework(project, top_module(module));
    all.retain(|header| header.name().ends_with(".h") && !header.name().ends_with("-Header.h"));
    let named = |part| all.iter().find(|header| header.name().strip_suffix(".h") == Some(part));
    let is_public = |header: &&File| {
        project.folders[header.folder].relative(header.parent()).iter().any(|it| it == "include")
    };
    if named(top_module(module)).is_some() {
        module.split('.').filter_map(named).copied().collect()
    } else if all.iter().any(is_public) {
        all.into_iter().filter(is_public).collect()
    } else {
        all
    }
}
