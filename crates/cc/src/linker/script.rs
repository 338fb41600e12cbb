//! Linker scripts that stand where a library is expected, such as `INPUT(libfoo.so.1 -lbar)`.

use std::fs;
use std::path::Path;

use super::command_line::Operand;

/// Every word of the script that could name an input. The keywords then match no file.
pub fn inputs(path: &Path) -> Vec<Operand> {
    let text = path.is_file().then(|| fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    if !text.contains("INPUT") && !text.contains("GROUP") {
        return Vec::new();
    }
    let code = text.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest));
    let code = code.collect::<String>().replace(['(', ')', ','], " ");
    let operand = |word: String| {
        if let Some(name) = word.strip_prefix("-l") {
            return Operand::Library(name.into());
        }
        match [path.with_file_name(&word), word.as_str().into()].into_iter().find(|p| p.is_file()) {
            Some(path) => Operand::File(path),
            None => Operand::Library(format!(":{word}").into()),
        }
    };
    shlex::split(&code).unwrap_or_default().into_iter().map(operand).collect()
}
