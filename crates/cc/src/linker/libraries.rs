//! The libraries that a link gets without asking, and the run paths that find them.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::CXX_LIBRARY_VARIABLE;
use super::command_line::{Argument, CommandLine, Operand};
use super::input::{Contents, Input};
use super::search::find_library;
use crate::base;
use crate::installation::Installation;
use crate::launch::{joined, value_of};

const STATIC_RUNTIME: &str = "libobjrt.a";
const OTHER_RUNTIMES_SONAMES: [&str; 2] = ["libobjc.so.4", "libobjc.so.4.6"];

pub fn add_runtime(
    line: &mut CommandLine,
    installation: &Installation,
    uses_foundation: bool,
) -> Result<()> {
    // This folder comes last, since it may be one that other libraries share.
    line.add([joined("-L", installation.libraries())]);
    let named_archive = take_named_runtimes(line, installation);
    if line.mode.is_static || named_archive.is_some() {
        ensure!(!uses_foundation, "--foundation needs the shared runtime, as Base is shared");
        line.add([named_archive.unwrap_or(installation.libraries().join(STATIC_RUNTIME))]);
        return Ok(());
    }
    line.add_kept(installation.libraries().join("libobjrt.so"));
    // Another folder in the run path could hold GCC's libobjc.
    line.add_first(run_path(&installation.private_libraries())?);
    if uses_foundation { add_base(line) } else { Ok(()) }
}

/// `--as-needed` would drop a library whose classes and categories are reached only by name.
pub fn keep_classes_and_categories(line: &mut CommandLine, inputs: &[Input]) {
    for input in inputs {
        if matches!(&input.contents, Contents::Library(symbols) if symbols.has_class_or_category) {
            line.keep(input.argument);
        }
    }
}

pub fn has_static_runtime(inputs: &[Input]) -> bool {
    inputs.iter().any(|input| input.path.ends_with(STATIC_RUNTIME))
}

/// Removes `-lobjc` and its kin, so that there is one runtime, after all that use it. Returns the
/// archive if the user asked for the static one.
fn take_named_runtimes(line: &mut CommandLine, installation: &Installation) -> Option<PathBuf> {
    let mut archive = None;
    let mut arguments = std::mem::take(&mut line.arguments);
    arguments.retain(|Argument { operand, mode, .. }| {
        let path = match operand {
            Some(Operand::Library(name)) if name == "objc" => {
                find_library(&[installation.libraries()], "objrt".as_ref(), *mode)
            }
            Some(operand) => line.find(operand, *mode),
            None => None,
        };
        match path.as_deref().and_then(Path::file_name).and_then(OsStr::to_str) {
            Some(STATIC_RUNTIME) => archive = path,
            Some("libobjrt.so" | "libobjc.so") => {}
            _ => return true,
        }
        false
    });
    line.arguments = arguments;
    archive
}

/// Base goes after the runtime, since it may define some of the symbols for blocks too.
fn add_base(line: &mut CommandLine) -> Result<()> {
    let folders = base::library_folders()?;
    let library = find_library(&folders, ":libgnustep-base.so".as_ref(), line.mode)
        .with_context(|| format!("gnustep-config names no folder with Base: {}", base::ADVICE))?;
    line.arguments.retain(|Argument { operand, .. }| {
        !matches!(operand, Some(Operand::Library(name)) if name == "gnustep-base")
    });

    let frameworks = library.with_file_name("libobjrt-foundation.so");
    let has_frameworks = frameworks.is_file();

    // The system's folders are searched first, and may hold another GNUstep or libdispatch.
    for Argument { words, operand, mode } in &mut line.arguments {
        if let Some(Operand::Library(name)) = operand
            && (value_of("gnustep-", name).is_some() || has_frameworks && name == "dispatch")
            && let Some(path) = find_library(&folders, name, *mode)
        {
            *words = vec![path.clone().into()];
            *operand = Some(Operand::File(path));
        }
    }
    line.add(folders.iter().map(|folder| joined("-L", folder)));
    let multiarch = PathBuf::from(format!("/usr/lib/{}-linux-gnu", line.cpu));
    let system_folders = [Path::new("/usr/lib"), Path::new("/usr/lib64"), &multiarch];
    if let Some(folder) = library.parent().filter(|folder| !system_folders.contains(folder)) {
        line.add_run_path(run_path(folder)?);
    }
    line.add_kept(library.clone());
    if has_frameworks {
        line.add_kept(frameworks);
        line.add([library.with_file_name("libdispatch.so")]);
    }
    Ok(())
}

fn run_path(folder: &Path) -> Result<[&OsStr; 2]> {
    let has_colon = folder.as_os_str().as_encoded_bytes().contains(&b':');
    ensure!(!has_colon, "{} cannot be a run path, since it has a colon", folder.display());
    Ok(["-rpath".as_ref(), folder.as_ref()])
}

/// A library that needs another runtime must get objrt, but a run path serves only the image's own
/// dependencies. So the image depends on that name too, by an empty library that has it as its
/// soname. The dynamic loader finds objrt for the name, and knows it when the library asks.
pub fn claim_other_runtimes_names(
    line: &mut CommandLine,
    installation: &Installation,
    inputs: &[Input],
) {
    if has_static_runtime(inputs) {
        return;
    }
    for soname in OTHER_RUNTIMES_SONAMES {
        let is_needed = inputs.iter().any(|input| match &input.contents {
            Contents::Library(symbols) => symbols.needed_libraries.iter().any(|n| n == soname),
            _ => false,
        });
        if is_needed {
            line.add_kept(installation.private_libraries().join("stubs").join(soname));
        }
    }
}

/// Adds the C++ and maths libraries, which cost nothing where no symbol of theirs is used.
pub fn add_system_libraries(line: &mut CommandLine) {
    if !line.has_c_library() {
        return;
    }
    let cxx_library = env::var_os(CXX_LIBRARY_VARIABLE)
        .or_else(|| {
            let usual = OsStr::new("stdc++");
            line.search.find_in_named_folders(usual, line.mode).map(|_| usual.into())
        })
        .filter(|name| !name.is_empty());
    line.add(["--push-state", "--as-needed", "--no-whole-archive"]);
    // Debian's -lc++ names LLVM's libunwind too, but glibc ends a thread with libgcc's unwinder.
    if cxx_library.as_ref().is_some_and(|name| name == "c++") && line.has_shared_unwinder() {
        line.add(["-lgcc_s"]);
    }
    line.add(cxx_library.map(|name| joined("-l", name)));
    line.add(["-lm", "--pop-state"]);
}
