//! Which classes a file implements, as far as its text tells. A needless yes costs only time. After
//! a wrong no, the runtime refuses to load a class whose offsets are stale.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// A cheap test, of the files that clang's arguments name and of those beside them that they include.
pub fn may_implement_several(arguments: &[OsString]) -> bool {
    let mut seen = HashSet::new();
    let inputs = arguments.array_windows().filter(|[before, _]| before != "-o");
    inputs.map(|[_, word]| count_implementations(word.as_ref(), &mut seen)).sum::<usize>() > 1
}

fn count_implementations(path: &Path, seen: &mut HashSet<PathBuf>) -> usize {
    // Reading a pipe would take its text from clang.
    if !path.is_file() || !path.canonicalize().is_ok_and(|path| seen.insert(path)) {
        return 0;
    }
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
        if is_directive && let Some(name) = line.split('"').nth(1) {
            count += count_implementations(&path.with_file_name("").join(name), seen);
        }
        is_continued = line.ends_with('\\');
    }
    count
}

/// Whether preprocessed text implements a class and also its superclass.
pub fn implements_related_classes(text: &str) -> bool {
    let (mut declared, mut implemented, mut parents) = (HashSet::new(), HashSet::new(), Vec::new());
    for directive in text.split('@').skip(1) {
        let (keyword, rest) = split_name(directive);
        let (class, rest) = split_name(rest);
        match keyword {
            _ if rest.starts_with('(') => continue,
            "interface" => declared.insert(class),
            "implementation" => implemented.insert(class),
            _ => continue,
        };
        if let Some(rest) = skip_type_parameters(rest).strip_prefix(':') {
            parents.push((class, split_name(rest).0));
        }
    }
    // A name with no interface in the text is an alias, or comes from a module.
    let is_unknown = |name| name != "NSObject" && !declared.contains(name);
    let has_related_parent = parents.iter().any(|&(class, parent)| {
        implemented.contains(class) && (implemented.contains(parent) || is_unknown(parent))
    });
    implemented.len() > 1 && (has_related_parent || !implemented.is_subset(&declared))
}

fn split_name(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find(|it: char| !it.is_alphanumeric() && it != '_' && it != '$');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    (name, rest.trim_start())
}

fn skip_type_parameters(text: &str) -> &str {
    let mut depth = 0;
    text.trim_start_matches(|it: char| {
        let was_inside = depth > 0;
        depth += i32::from(it == '<') - i32::from(it == '>');
        was_inside || depth > 0 || it.is_whitespace()
    })
}

#[cfg(test)]
mod tests {
    use super::implements_related_classes;

    #[test]
    fn only_a_class_with_its_superclass_counts() {
        let file = |sub: &str, second: &str| {
            implements_related_classes(&format!(
                "@interface Base : NSObject @end @interface Other : NSObject @end {sub} @end \
                 @implementation Sub @end @implementation {second} @end"
            ))
        };
        assert!(file("@interface Sub : Base", "Base"));
        assert!(file("@interface Sub<T : id<NSCopying>>\n:Base<Named>", "Base"));
        assert!(file("@interface Sub : Alias", "Base"));
        assert!(file("", "Base"));
        assert!(!file("@interface Sub : Base", "Other"));
        assert!(!file("@interface Sub : Base", "Base (Extras)"));
        assert!(!file("@interface Sub : NSObject", "Base"));
    }
}
