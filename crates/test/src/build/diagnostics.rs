//! What the compiler says. A fault in a header would be reported for each file that imports it, so
//! each is shown once, and missing headers are gathered into the last message.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, IsTerminal, Write};
use std::mem;

use anyhow::{Error, anyhow};

use crate::text;

const MOST_PLACES: usize = 5;

#[derive(Default)]
pub struct Diagnostics {
    /// The lines of the current step.
    lines: Vec<String>,
    shown_errors: HashSet<String>,
    /// Each header that was not found, with the places that import it.
    missing: BTreeMap<String, BTreeSet<String>>,
}

impl Diagnostics {
    pub fn add(&mut self, line: &str) {
        self.lines.push(text::visible(line));
    }

    pub fn end_step(&mut self) -> io::Result<()> {
        let lines = mem::take(&mut self.lines);
        let (mut has_errors, mut has_news) = (false, false);
        for error in lines.iter().filter(|line| line.contains("error: ")) {
            has_errors = true;
            if let Some((place, header)) = missing_header(error) {
                self.missing.entry(header.into()).or_default().insert(place.into());
            } else {
                has_news |= self.shown_errors.insert(error.clone());
            }
        }
        if lines.is_empty() || has_errors && !has_news {
            return Ok(());
        }
        let clear_progress = if io::stderr().is_terminal() { "\x1b[K" } else { "" };
        writeln!(io::stderr(), "{clear_progress}{}", lines.join("\n"))
    }

    pub fn into_error(self) -> Error {
        let mut message = String::from("the build failed");
        for (header, places) in &self.missing {
            let shown = Vec::from_iter(places.iter().take(MOST_PLACES).map(String::as_str));
            message +=
                &format!("\n  '{header}' is not found. It is imported at {}", shown.join(", "));
            if places.len() > MOST_PLACES {
                message += &format!(" and {} more", places.len() - MOST_PLACES);
            }
        }
        if !self.missing.is_empty() {
            message +=
                "\n  Name the folder that has it, or leave out what needs it with --exclude.";
        }
        anyhow!(message)
    }
}

/// The file and line, and the header's name.
fn missing_header(error: &str) -> Option<(&str, &str)> {
    let (place, rest) = error.split_once(": fatal error: '")?;
    Some((place.rsplit_once(':')?.0, rest.strip_suffix("' file not found")?))
}
