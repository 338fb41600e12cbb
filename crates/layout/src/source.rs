//! A cheap test of whether a file may implement several classes. A needless yes costs only time. After
//! a wrong no, the runtime refuses to load a class whose offsets are stale.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, iter};

/// Reads the files that clang's arguments name, and the headers of those that are not the system's.
pub fn may_implement_several(arguments: &[OsString]) -> bool {
    let (mut pending, mut folders) = (Vec::new(), Vec::new());
    for [before, word] in arguments.array_windows() {
        if before == "-I" || before == "-iquote" {
            folders.push(Path::new(word));
        } else if let Some(folder) = word.as_bytes().strip_prefix(b"-I") {
            folders.push(Path::new(OsStr::from_bytes(folder)));
        } else if before != "-o" {
            pending.push(PathBuf::from(word));
        }
    }
    let (mut count, mut seen) = (0, HashSet::new());
    while count < 2
        && let Some(path) = pending.pop()
    {
        // Reading a pipe would take its text from clang.
        if path.is_file() && path.canonicalize().is_ok_and(|path| seen.insert(path)) {
            count += count_implementations(&path, &folders, &mut pending);
        }
    }
    count > 1
}

/// Also notes the headers that the file includes.
fn count_implementations(path: &Path, folders: &[&Path], headers: &mut Vec<PathBuf>) -> usize {
    let bytes = fs::read(path).unwrap_or_default();
    // An object file or a precompiled header.
    if bytes.contains(&0) {
        return 0;
    }
    let (mut count, mut is_continued) = (0, false);
    for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
        let line = line.trim();
        let is_directive = is_continued || line.starts_with('#');
        // A macro can be used any number of times.
        count += line.matches("@implementation").count() * if is_directive { 2 } else { 1 };
        if is_directive && let Some(name) = line.split(['"', '<', '>']).nth(1) {
            let beside = iter::once(path.with_file_name(name));
            let mut places = beside.chain(folders.iter().map(|folder| folder.join(name)));
            headers.extend(places.find(|place| place.is_file()));
        }
        is_continued = line.ends_with('\\');
    }
    count
}
