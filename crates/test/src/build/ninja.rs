//! ninja's file format, and running it.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

use anyhow::{Context, Result};

use super::depfile;
use super::diagnostics::Diagnostics;
use crate::installation::Installation;
use crate::{children, text};

/// Starts each line of progress, which no compiler's message does.
const PROGRESS: &str = "\u{1}";

pub struct Step {
    pub title: String,
    pub output: PathBuf,
    pub inputs: Vec<PathBuf>,
    /// For the shell, with `$out` for the output. Any other word must be `quoted`.
    pub command: String,
    /// Whether the command writes `$out.d`.
    pub lists_headers: bool,
}

pub struct Steps {
    pub text: String,
    count: usize,
}

impl Steps {
    pub fn new(work: &Path) -> Result<Steps> {
        Ok(Steps { text: format!("builddir = {}\n", escaped(work)?), count: 0 })
    }

    pub fn add(&mut self, step: Step) -> Result<()> {
        let inputs: Vec<_> = step.inputs.iter().map(|it| escaped(it)).collect::<Result<_>>()?;
        let (output, title) = (escaped(&step.output)?, step.title.replace('$', "$$"));
        self.count += 1;
        let rule = format!("step{}", self.count);
        self.text +=
            &format!("\nrule {rule}\n  description = {title}\n  command = {}", step.command);
        if step.lists_headers {
            self.text +=
                &format!(" && {}=$out.d {}", depfile::VARIABLE, quoted(env::current_exe()?)?);
            self.text += "\n  depfile = $out.d\n  deps = gcc";
        }
        self.text += &format!("\nbuild {output}: {rule} {}\n", inputs.join(" "));
        Ok(())
    }
}

/// One word of a command.
pub fn quoted(word: impl AsRef<OsStr>) -> Result<String> {
    Ok(shlex::try_quote(writable(word.as_ref(), &['\n', '\r'])?)?.replace('$', "$$"))
}

fn escaped(path: &Path) -> Result<String> {
    let path = writable(path.as_os_str(), &['\n', '\r', '|'])?;
    Ok(path.replace('$', "$$").replace(' ', "$ ").replace(':', "$:"))
}

fn writable<'a>(word: &'a OsStr, forbidden: &[char]) -> Result<&'a str> {
    word.to_str().filter(|word| !word.contains(forbidden)).with_context(|| {
        format!("cannot build with {word:?}: a name must be UTF-8, with no line break or '|'")
    })
}

pub fn run(file: &Path, objects: &Path, installation: &Installation) -> Result<()> {
    let ninja = which::which("ninja")
        .ok()
        .context("there is no ninja on the path: install the Debian package ninja-build")?;
    let jobs = thread::available_parallelism().map_or(1, usize::from);
    let (output, writer) = io::pipe()?;
    let mut command = Command::new(ninja);
    // It goes on after an error, so that one run names every file that has to be left out.
    command.arg("-f").arg(file).args(["-k0", &format!("-j{jobs}")]);
    command.env("PATH", installation.search_path()).env_remove("MAKEFLAGS");
    command.env("NINJA_STATUS", format!("{PROGRESS}[%f/%t] ")).env_remove("CLICOLOR_FORCE");
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut child = children::start(command, File::open(objects)?).context("cannot run ninja")?;

    let mut diagnostics = Diagnostics::default();
    let mut lines = BufReader::new(output).split(b'\n');
    while let Some(line) = lines.next().transpose()? {
        let line = String::from_utf8_lossy(&line);
        if let Some(progress) = line.strip_prefix(PROGRESS) {
            diagnostics.end_step()?;
            show_progress(progress)?;
        } else if line.starts_with("FAILED: ") {
            // The command follows.
            lines.next();
        } else if !line.starts_with("ninja: no work") && !line.starts_with("ninja: build stopped") {
            diagnostics.add(&line);
        }
    }
    diagnostics.end_step()?;
    show_progress("")?;
    let status = child.wait();
    children::end_all();
    if status?.success() { Ok(()) } else { Err(diagnostics.into_error()) }
}

/// On a terminal each line replaces the last, and whatever is written next replaces it.
fn show_progress(line: &str) -> io::Result<()> {
    const WITHOUT_WRAPPING: [&str; 2] = ["\x1b[?7l", "\x1b[?7h"];
    let (mut stderr, line) = (io::stderr(), text::on_one_line(line));
    match stderr.is_terminal() {
        true => write!(stderr, "\x1b[K{}{line}{}\r", WITHOUT_WRAPPING[0], WITHOUT_WRAPPING[1]),
        false if line.is_empty() => Ok(()),
        false => writeln!(stderr, "{line}"),
    }
}
