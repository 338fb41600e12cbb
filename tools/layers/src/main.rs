//! Checks the structure of objrt's sources. Each check has a file of its own.
//!
//! `objrt-layers DIRECTORY [CHECK...]` runs the named checks, or all of them, on the crate whose
//! `lib.rs` is in that directory. It prints a line for each violation, and fails if there is any.

mod circles;
mod handles;
mod order;
mod paths;
mod seam;
mod source;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use source::{Result, Source};

/// Returns a line for each violation.
type Check = fn(&[Source]) -> Vec<String>;

const CHECKS: [(&str, Check); 4] = [
    ("order", order::check),
    ("seam", seam::check),
    ("circles", circles::check),
    ("handles", handles::check),
];

fn violations(arguments: &[String]) -> Result<Vec<String>> {
    let (directory, names) =
        arguments.split_first().ok_or("usage: objrt-layers DIRECTORY [CHECK...]")?;
    if let Some(unknown) = names.iter().find(|name| CHECKS.iter().all(|(it, _)| it != name)) {
        return Err(format!("there is no check named `{unknown}`").into());
    }
    let sources = source::read_crate(Path::new(directory))?;
    let chosen =
        CHECKS.iter().filter(|(it, _)| names.is_empty() || names.iter().any(|name| name == it));
    Ok(chosen.flat_map(|(_, check)| check(&sources)).collect())
}

fn main() -> ExitCode {
    match violations(&Vec::from_iter(env::args().skip(1))) {
        Ok(lines) if lines.is_empty() => return ExitCode::SUCCESS,
        Ok(lines) => println!("{}", lines.join("\n")),
        Err(error) => eprintln!("objrt-layers: {error}"),
    }
    ExitCode::FAILURE
}
