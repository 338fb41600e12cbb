//! Linker scripts, such as `INPUT(libfoo.so.1 -lbar)` where a library is expected.

use std::fs;
use std::path::{Path, PathBuf};

use super::command_line::Operand;
use super::search::Search;

#[derive(Default)]
pub struct Script {
    pub inputs: Vec<Operand>,
    pub folders: Vec<PathBuf>,
    /// The symbols that it asks for.
    pub wanted: Vec<String>,
}

impl Script {
    pub fn read(path: &Path, search: &Search) -> Option<Script> {
        let text = fs::read_to_string(path.is_file().then_some(path)?).ok()?;
        let code = text.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, it)| it));
        let code = Vec::from_iter(code).join(" ");
        let words = words_of(&code);

        let (mut script, mut commands) = (Script::default(), Vec::new());
        for (index, &word) in words.iter().enumerate() {
            match (word, commands.last().copied()) {
                ("(", _) => commands.push(words[index.saturating_sub(1)]),
                (")", _) => drop(commands.pop()),
                ("AS_NEEDED", _) => {}
                (_, Some("INPUT" | "GROUP" | "AS_NEEDED" | "STARTUP")) => {
                    script.inputs.push(operand(word, path, search))
                }
                (_, Some("EXTERN" | "ENTRY")) => script.wanted.push(word.into()),
                (_, Some("SEARCH_DIR")) => script.folders.push(word.into()),
                _ => {}
            }
        }
        Some(script)
    }
}

/// A parenthesis is a word, and so is all that stands between double quotes.
fn words_of(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in code.split('"').enumerate() {
        if index % 2 == 1 {
            words.push(part);
            continue;
        }
        for word in part.split(|it: char| it.is_whitespace() || ",;{}".contains(it)) {
            for piece in word.split_inclusive(['(', ')']) {
                let (name, parenthesis) = piece.split_at(piece.trim_end_matches(['(', ')']).len());
                words.extend([name, parenthesis].into_iter().filter(|it| !it.is_empty()));
            }
        }
    }
    words
}

fn operand(word: &str, script: &Path, search: &Search) -> Operand {
    if let Some(name) = word.strip_prefix("-l") {
        return Operand::Library(name.into());
    }
    if word.starts_with('/') && search.is_in_sysroot(script) {
        return Operand::File(format!("={word}").into());
    }
    let paths = [script.with_file_name(word), search.rooted(word.as_ref())];
    match paths.into_iter().find(|path| path.is_file()) {
        Some(path) => Operand::File(path),
        None => Operand::Library(format!(":{word}").into()),
    }
}
