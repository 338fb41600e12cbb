//! Finds the paths that code names, and rewrites them to start at the crate's root.
//!
//! This reads tokens, so it sees into macros and ignores comments and strings.

use proc_macro2::TokenStream;
use proc_macro2::TokenTree::{self, Group, Ident};
use quote::ToTokens;
use syn::{Item, ItemUse};

use crate::source::{Source, is_private};

pub struct Path {
    /// The segments after `crate`. A glob ends in `*`.
    pub segments: Vec<String>,
    alias: Option<String>,
}

impl Path {
    pub fn is_glob(&self) -> bool {
        self.segments.last().is_some_and(|last| last == "*")
    }

    /// Whether a `use` of this path brings that name into scope.
    pub fn binds(&self, name: &str) -> bool {
        self.alias.as_ref().or(self.segments.last()).is_some_and(|it| it == name)
    }
}

/// Every path in the file that starts with `crate`, `super` or `self`.
pub fn named_in(source: &Source) -> Vec<Path> {
    let mut found = Vec::new();
    scan(source.syntax.to_token_stream(), &source.module, &mut found);
    found
}

/// The paths of the file's top-level `use` items.
pub fn imports(source: &Source) -> Vec<Path> {
    used(source, |_| true)
}

/// The paths of the file's top-level `use` items that other modules can see.
pub fn reexports(source: &Source) -> Vec<Path> {
    used(source, |item| !is_private(&item.vis))
}

fn used(source: &Source, is_wanted: impl Fn(&ItemUse) -> bool) -> Vec<Path> {
    let mut found = Vec::new();
    for item in &source.syntax.items {
        if let Item::Use(item) = item
            && is_wanted(item)
        {
            follow(&Vec::from_iter(item.tree.to_token_stream()), source.module.clone(), &mut found);
        }
    }
    found
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, Group(_)) && token.to_string() == text
}

fn after_colons(code: &[TokenTree]) -> Option<&[TokenTree]> {
    match code {
        [first, second, rest @ ..] if is(first, ":") && is(second, ":") => Some(rest),
        _ => None,
    }
}

fn starts_path(first: &TokenTree, rest: &[TokenTree]) -> bool {
    let is_continued = after_colons(rest).is_some();
    if is(first, "crate") || is(first, "super") {
        return is_continued || rest.first().is_some_and(|next| is(next, "as"));
    }
    is(first, "self") && is_continued
}

/// Collects the paths in code that belongs to `module`.
fn scan(code: TokenStream, module: &[String], found: &mut Vec<Path>) {
    let code = Vec::from_iter(code);
    let mut code = code.as_slice();
    loop {
        code = match code {
            [] => return,
            [keyword, name, Group(body), rest @ ..] if is(keyword, "mod") => {
                scan(body.stream(), &[module, &[name.to_string()]].concat(), found);
                rest
            }
            [Group(group), rest @ ..] => {
                scan(group.stream(), module, found);
                rest
            }
            [first, rest @ ..] if starts_path(first, rest) => follow(code, module.to_vec(), found),
            [_, rest @ ..] => rest,
        }
    }
}

/// Reads the rest of a path that has reached `segments`, and returns the code after it.
fn follow<'a>(
    code: &'a [TokenTree],
    mut segments: Vec<String>,
    found: &mut Vec<Path>,
) -> &'a [TokenTree] {
    let rest = match code {
        [Group(branches), rest @ ..] => {
            let branches = Vec::from_iter(branches.stream());
            for branch in branches.split(|it| is(it, ",")).filter(|it| !it.is_empty()) {
                follow(branch, segments.clone(), found);
            }
            return rest;
        }
        [first, rest @ ..] if matches!(first, Ident(_)) || is(first, "*") => {
            match first.to_string().as_str() {
                "crate" => segments.clear(),
                "super" => drop(segments.pop()),
                "self" => {}
                name => segments.push(name.into()),
            }
            if let Some(next) = after_colons(rest) {
                return follow(next, segments, found);
            }
            rest
        }
        _ => code,
    };
    let alias = match rest {
        [keyword, alias, ..] if is(keyword, "as") => Some(alias.to_string()),
        _ => None,
    };
    found.push(Path { segments, alias });
    rest
}
