//! The members of archives that Apple's `-ObjC`, `-all_load` and `-force_load` bring into a link.
//!
//! A category has no symbol by which to ask for its member. So the members go into a second archive,
//! which is linked whole just ahead of the first mention of their own. They then define all that
//! their originals do, and the real linker has no reason to take those too.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::archive::{self, Archive, Form};
use super::command_line::CommandLine;
use super::input::{self, Contents, Input};
use super::shared_code::SharedCode;
use super::{generated_file, linker_is};
use crate::launch::joined;

/// On Darwin these are shared libraries, which the options leave alone.
#[rustfmt::skip]
const SYSTEM_ARCHIVES: &[&str] = &[
    "libc.a", "libc_nonshared.a", "libm.a", "libmvec.a", "libgcc.a", "libgcc_eh.a", "libunwind.a",
    "libresolv.a", "libstdc++.a", "libc++.a", "libc++abi.a", "libobjrt.a",
];

#[derive(Default, PartialEq)]
pub struct Request {
    pub classes_and_categories: bool,
    /// `--objc-once` is `-ObjC`, but for the members that a shared library of the link has.
    pub unshared_classes_and_categories: bool,
    pub everything: bool,
    pub archives: Vec<PathBuf>,
}

pub fn add_members(line: &mut CommandLine) -> Result<()> {
    let request = std::mem::take(&mut line.forced);
    if request == Request::default() {
        return Ok(());
    }
    let inputs = input::read_all(line);
    let identity = |path: &Path| path.canonicalize().unwrap_or(path.into());
    let named = HashSet::<_>::from_iter(request.archives.iter().map(|path| identity(path)));
    // A file may be named many times, and may be linked whole already.
    let whole = inputs.iter().filter(|input| matches!(input.contents, Contents::Object(_)));
    let mut done = HashSet::<_>::from_iter(whole.map(|input| identity(&input.path)));

    let wants_objc = request.classes_and_categories || request.unshared_classes_and_categories;
    let shared = LazyCell::new(|| SharedCode::of(&inputs));

    let mut added = 0;
    for Input { path, argument, contents } in &inputs {
        let (Contents::Archive(archive), place) = (contents, argument + added) else { continue };
        let is_system = is_system_archive(path);
        let takes_all = named.contains(&identity(path)) || request.everything && !is_system;
        if !(takes_all || wants_objc && !is_system) || !done.insert(identity(path)) {
            continue;
        }
        let members = if takes_all { Vec::new() } else { archive.all_members() };
        let wanted = members.iter().filter(|(_, symbols)| symbols.has_class_or_category);
        let mut wanted = Vec::from_iter(wanted.map(|(position, _)| *position));
        if !request.classes_and_categories && archive.form != Form::LoneObject {
            let mut contents = archive.extract(&wanted)?.into_iter();
            wanted.retain(|_| contents.next().is_none_or(|(_, data)| !shared.includes(&data)));
        }
        if wanted.is_empty() && !takes_all {
            continue;
        }
        if archive.form == Form::LoneObject {
            line.take_out_of_lib(place);
            continue;
        }
        let file = match wanted.len() == members.len() {
            true => path.clone(),
            false => copy_members(line, archive, &wanted, added)?,
        };
        let is_hidden = path.file_name().is_some_and(|name| line.hides_symbols_of(name));
        let hiding = file.file_name().filter(|_| is_hidden).map(|it| joined("--exclude-libs=", it));
        line.insert_whole(place, file, hiding);
        added += 1;
    }

    // For Apple's linker and lld, a member may use an archive that came before its own.
    if !linker_is("lld") {
        let archives = inputs.iter().filter(|input| {
            matches!(&input.contents, Contents::Archive(archive) if archive.form == Form::Indexed)
                && !is_system_archive(&input.path)
        });
        line.search_again(archives.map(|input| input.path.clone().into()).collect());
    }
    Ok(())
}

fn copy_members(
    line: &CommandLine,
    archive: &Archive,
    positions: &[usize],
    number: usize,
) -> Result<PathBuf> {
    let contents = archive::write(&archive.extract(positions)?);
    generated_file(line, &format!("members-{number}.a"), &contents)
}

fn is_system_archive(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    SYSTEM_ARCHIVES.contains(&&*name)
        || name.starts_with("libm-2.")
        || name.starts_with("libclang_rt.")
}
