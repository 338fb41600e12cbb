//! What a file imports and defines, read line by line. Conditions are not evaluated, so this tells
//! what a file may do; clang decides what it does.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub enum Directive {
    /// `#import` or `#include`, with the place of the name and its delimiters.
    Import(String, Range<usize>),
    /// `@import`, with the place of the whole statement.
    Module(String, Range<usize>),
    /// `__has_include`.
    Probe(String),
    /// A `#define` that is not an include guard, or an `#undef`.
    Definition,
}

pub fn of(text: &[u8]) -> Vec<Directive> {
    let (mut directives, mut guard) = (Vec::new(), None);
    let place = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let lines = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).split(|it| b"\n\r".contains(it));
    for line in lines.map(<[u8]>::trim_ascii_start) {
        if !matches!(line.first(), Some(b'#' | b'@' | b'/')) {
            continue;
        }
        // A comment at the end may be in another encoding.
        let mut line = after_comments(line.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        while let Some((name, statement)) = module_import(line) {
            directives.push(Directive::Module(name.into(), place(statement)));
            line = after_comments(&line[statement.len()..]);
        }
        let Some(line) = line.strip_prefix('#').map(str::trim) else { continue };
        let (word, rest) = line.split_at(line.find([' ', '\t', '<', '"']).unwrap_or(line.len()));
        let import = |it: &str| Directive::Import(it[1..it.len() - 1].into(), place(it));
        let probe = |it: &str| Directive::Probe(it[1..it.len() - 1].into());
        match word {
            "import" | "include" => directives.extend(header_name(rest).map(import)),
            "ifndef" => guard = Some(rest.trim()),
            "define" if guard == Some(rest.trim()) => {}
            "define" | "undef" => directives.push(Directive::Definition),
            _ => directives
                .extend(rest.split("__has_include").skip(1).flat_map(header_name).map(probe)),
        }
    }
    directives
}

fn after_comments(line: &str) -> &str {
    let mut line = line.trim_start();
    while let Some((_, rest)) = line.strip_prefix("/*").and_then(|it| it.split_once("*/")) {
        line = rest.trim_start();
    }
    line
}

/// The module's name, and the statement that the line starts with.
fn module_import(line: &str) -> Option<(&str, &str)> {
    let statement = &line[..=line.find(';')?];
    let name = statement.strip_prefix("@import")?.strip_suffix(';')?.trim();
    let is_name = name.chars().all(|it| it.is_alphanumeric() || "._".contains(it));
    (is_name && !name.is_empty()).then_some((name, statement))
}

/// With its quotes or angle brackets.
fn header_name(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t', '(']);
    let length = text.strip_prefix(['"', '<'])?.find(['"', '>'])?;
    Some(&text[..length + 2])
}
