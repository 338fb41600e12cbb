//! Running other programs.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Write};
use std::iter;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rustix::fs::{MemfdFlags, memfd_create};

/// The option, of the driver and of the linker, that shows the command in place of running it.
pub const PRINT_OPTION: &str = "--print-command";

/// Becomes the command, so its status, signals and messages are this process's.
pub fn exec(mut command: Command) -> Result<()> {
    let error = command.exec();
    Err(error).with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// Prints the command as a line for the shell.
pub fn print(command: &Command) -> Result<()> {
    let mut line = Vec::new();
    for (name, value) in command.get_envs() {
        let value = shlex::bytes::try_quote(value.unwrap_or_default().as_bytes())?;
        line.extend([name.as_bytes(), b"=", &value, b" "].concat());
    }
    let words = iter::once(command.get_program()).chain(command.get_args());
    line.extend(shlex::bytes::try_join(words.map(OsStr::as_bytes))?);
    line.push(b'\n');
    Ok(io::stdout().write_all(&line)?)
}

/// What the command prints, with no line break at its end.
pub fn answer_of(command: &mut Command) -> Result<OsString> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed ({}) {}", output.status, complaint.trim());
    Ok(OsString::from_vec(output.stdout.trim_ascii_end().into()))
}

/// The next program inherits the file, and nothing is left to remove however it ends.
pub fn file_in_memory(contents: &[u8]) -> Result<PathBuf> {
    let descriptor = memfd_create("objrt-cc", MemfdFlags::empty()).context("cannot make a file")?;
    let mut file = File::from(descriptor);
    file.write_all(contents)?;
    Ok(format!("/proc/self/fd/{}", file.into_raw_fd()).into())
}

/// An option with its value in the same word.
pub fn joined(option: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([option.as_ref(), value.as_ref()])
}

/// The value of an option that `joined` could have made.
pub fn value_of<'a>(option: &str, word: &'a OsStr) -> Option<&'a OsStr> {
    word.as_bytes().strip_prefix(option.as_bytes()).map(OsStr::from_bytes)
}
