//! Starts the program on objrt, with the tracing library preloaded.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{self, Child, Command, Stdio};
use std::{env, io};

use objrt_trace_session::VARIABLE;

use crate::Failure;
use crate::options::Options;

pub const PRELOAD: &str = "libobjrt-trace.so";
pub const RUNTIME: &str = "libobjc.so.4";

/// `lib/objrt`, beside the directory of this executable.
pub fn library_directory() -> Result<PathBuf, Failure> {
    let executable =
        env::current_exe().map_err(|e| Failure::of_file("read", "/proc/self/exe", e))?;
    let directory = executable.ancestors().nth(2).unwrap_or("/".as_ref()).join("lib/objrt");
    for path in [PRELOAD, RUNTIME].map(|name| directory.join(name)) {
        path.metadata().map_err(|error| Failure::of_file("find", &path, error))?;
    }
    // The dynamic linker splits or expands paths at these, and has no way to quote them.
    if directory.as_os_str().as_bytes().iter().any(|byte| b" :;$".contains(byte)) {
        let opened = File::open(&directory).map_err(|e| Failure::of_file("open", &directory, e))?;
        return Ok(format!("/proc/{}/fd/{}", process::id(), opened.into_raw_fd()).into());
    }
    Ok(directory)
}

fn prepend(command: &mut Command, variable: &str, path: PathBuf) {
    let mut paths = OsString::from(path);
    if let Some(others) = env::var_os(variable).filter(|others| !others.is_empty()) {
        paths.extend([":".into(), others]);
    }
    command.env(variable, paths);
}

pub fn command(options: &Options, session: &str) -> Result<Command, Failure> {
    let directory = library_directory()?;
    let mut command = Command::new(&options.program);
    command.args(&options.arguments).env(VARIABLE, session);
    if options.settings.has_repl() {
        // The input is the REPL's, and so is Ctrl-C, which a terminal sends to a whole group.
        command.stdin(Stdio::null()).process_group(0);
    }
    let mut preloads = OsString::from(directory.join(PRELOAD));
    if !options.settings.libraries.is_empty() || options.settings.script.is_some() {
        // Their blocks need objrt's blocks runtime to come before GNUstep Base's.
        preloads.extend([":".into(), directory.join(RUNTIME).into_os_string()]);
    }
    prepend(&mut command, "LD_PRELOAD", preloads.into());
    prepend(&mut command, "LD_LIBRARY_PATH", directory);
    // AddressSanitizer wants to be the first library, in case another replaces `malloc`.
    prepend(&mut command, "ASAN_OPTIONS", "verify_asan_link_order=0".into());
    Ok(command)
}

/// Fails with a shell's exit status.
pub fn spawn(command: &mut Command) -> Result<Child, Failure> {
    command.spawn().map_err(|error| Failure {
        status: if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 },
        ..Failure::of_file("run", command.get_program(), error)
    })
}
