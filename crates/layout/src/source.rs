//! A cheap test of whether a file may implement both a class and its superclass. A needless yes costs
//! only time. After a wrong no, the runtime refuses to load a class whose offsets are stale.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, iter};

/// What the text says of classes, before it is preprocessed.
#[derive(Default)]
struct Classes {
    implemented: Vec<String>,
    /// Each class with its superclass. One that is declared under `#if` may have several.
    declared: Vec<(String, String)>,
    /// A macro can implement any classes.
    has_macro: bool,
}

/// Reads the files that clang's arguments name, and the headers of those that are not the system's.
pub fn may_implement_a_superclass(arguments: &[OsString]) -> bool {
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
    let (mut classes, mut seen) = (Classes::default(), HashSet::new());
    while let Some(path) = pending.pop() {
        // Reading a pipe would take its text from clang.
        if path.is_file() && path.canonicalize().is_ok_and(|path| seen.insert(path)) {
            classes.read(&path, &folders, &mut pending);
        }
    }
    let Classes { implemented, has_macro, .. } = &classes;
    *has_macro || implemented.len() > 1 && !implemented.iter().all(|it| classes.stands_alone(it))
}

/// From the first `@implementation` that starts a line to the last `@end`.
pub fn implementations(text: &[u8]) -> Option<Range<usize>> {
    let (first, last) = (b"\n@implementation", b"@end");
    let start = text.array_windows().position(|it| it == first)? + 1;
    let end = text[start..].array_windows().rposition(|it| it == last)? + last.len();
    Some(start..start + end)
}

impl Classes {
    /// Also notes the headers that the file includes.
    fn read(&mut self, path: &Path, folders: &[&Path], headers: &mut Vec<PathBuf>) {
        let bytes = fs::read(path).unwrap_or_default();
        // An object file or a precompiled header.
        if bytes.contains(&0) {
            return;
        }
        let mut is_continued = false;
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            let line = line.trim();
            if is_continued || line.starts_with('#') {
                self.has_macro |= line.contains("@implementation");
                if let Some(name) = line.split(['"', '<', '>']).nth(1) {
                    let beside = iter::once(path.with_file_name(name));
                    let mut places = beside.chain(folders.iter().map(|folder| folder.join(name)));
                    headers.extend(places.find(|place| place.is_file()));
                }
            } else {
                line.split('@').skip(1).for_each(|text| self.note(text));
            }
            is_continued = line.ends_with('\\');
        }
    }

    /// The text follows an `@`.
    fn note(&mut self, text: &str) {
        let (keyword, rest) = first_name(text);
        let (name, rest) = first_name(rest);
        if keyword == "implementation" {
            // Before a parenthesis, a name in capitals is more likely a macro than a category's class.
            if !rest.starts_with('(') || !name.contains(char::is_lowercase) {
                self.implemented.push(name.into());
            }
        } else if keyword == "interface"
            && let Some(rest) = rest.strip_prefix(':')
        {
            self.declared.push((name.into(), first_name(rest).0.into()));
        }
    }

    /// Whether the class's superclass is known, and is implemented elsewhere. A name that nothing here
    /// declares may be a macro or an alias, unless it is Foundation's.
    fn stands_alone(&self, class: &str) -> bool {
        let is_elsewhere = |name: &String| {
            !self.implemented.contains(name)
                && (name.starts_with("NS") || self.declared.iter().any(|(it, _)| it == name))
        };
        let mut declarations = self.declared.iter().filter(|(it, _)| it == class).peekable();
        declarations.peek().is_some()
            && declarations.all(|(_, superclass)| is_elsewhere(superclass))
    }
}

/// The identifier at the start, which may be empty, and what follows it.
fn first_name(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_' || it == '$');
    (&text[..text.len() - rest.len()], rest.trim_start())
}
