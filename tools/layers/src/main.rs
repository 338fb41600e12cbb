//! Checks that each module of a crate uses only those declared before it in `lib.rs`, or `seam`.
//! It reads tokens, so it sees into macros and ignores comments and strings.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use proc_macro2::TokenTree::{self, Group, Punct};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn tokens(file: &Path) -> Result<Vec<TokenTree>> {
    Ok(fs::read_to_string(file)?.parse::<proc_macro2::TokenStream>()?.into_iter().collect())
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, Group(_)) && token.to_string() == text
}

/// Collects what is named at the crate's root, by code that lies `depth` modules below it.
fn scan(code: &[TokenTree], depth: usize, used: &mut Vec<String>) {
    for (index, token) in code.iter().enumerate() {
        let (before, after) = (&code[..index], &code[index + 1..]);
        match token {
            Group(group) => {
                let is_module = matches!(before, [.., keyword, _] if is(keyword, "mod"));
                scan(&Vec::from_iter(group.stream()), depth + usize::from(is_module), used);
            }
            _ if is(token, "crate") => follow(after, 0, used),
            _ if is(token, "super") => follow(after, depth.saturating_sub(1), used),
            _ => {}
        }
    }
}

/// Reads the rest of a path that has come to `depth` modules below the root.
fn follow(rest: &[TokenTree], depth: usize, used: &mut Vec<String>) {
    match rest {
        [Punct(_), Punct(_), next @ ..] if is(&rest[0], ":") => step(next, depth, used),
        [keyword, ..] if depth == 0 && is(keyword, "as") => used.push("self".into()),
        _ => {}
    }
}

fn step(path: &[TokenTree], depth: usize, used: &mut Vec<String>) {
    match path {
        [Group(group), ..] => Vec::from_iter(group.stream())
            .split(|token| is(token, ","))
            .for_each(|branch| step(branch, depth, used)),
        [first, rest @ ..] if is(first, "super") => follow(rest, depth.saturating_sub(1), used),
        [first, ..] if depth == 0 => used.push(first.to_string()),
        _ => {}
    }
}

/// The files of the module at `path`, which has no extension, each with its depth.
fn files(path: &Path, depth: usize) -> Result<Vec<(PathBuf, usize)>> {
    let own = [path.with_extension("rs"), path.join("mod.rs")];
    let mut all: Vec<_> = own.into_iter().filter(|it| it.exists()).map(|it| (it, depth)).collect();
    for entry in fs::read_dir(path).into_iter().flatten() {
        let child = entry?.path().with_extension("");
        if !child.ends_with("mod") {
            all.extend(files(&child, depth + 1)?);
        }
    }
    Ok(all)
}

fn main() -> Result<()> {
    let source = PathBuf::from(env::args_os().nth(1).ok_or("usage: objrt-layers DIRECTORY")?);
    let root = tokens(&source.join("lib.rs"))?;
    let declarations = root.windows(2).filter(|pair| is(&pair[0], "mod"));
    let modules: Vec<String> = declarations.map(|pair| pair[1].to_string()).collect();

    let mut violations = 0;
    for (rank, module) in modules.iter().enumerate() {
        for (file, depth) in files(&source.join(module), 1)? {
            let mut used = Vec::new();
            scan(&tokens(&file)?, depth, &mut used);
            for name in used.iter().filter(|it| *it != "seam" && !modules[..=rank].contains(it)) {
                println!("{}: `{module}` may not use `crate::{name}`", file.display());
                violations += 1;
            }
        }
    }
    if violations > 0 {
        return Err("a module may use only those before it in lib.rs, and `seam`".into());
    }
    Ok(())
}
