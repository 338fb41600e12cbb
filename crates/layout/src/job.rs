//! One run of `clang -cc1` that makes code for Apple's ABI, and the passes that can take its place.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::process::{Command, ExitStatus, Stdio};
use std::{env, io};

use rustix::fs::{MemfdFlags, SeekFrom, memfd_create};

use crate::{ir, source};

const ACTIONS: [&str; 4] = ["-emit-obj", "-emit-llvm", "-emit-llvm-bc", "-S"];
/// Clang skips that many bytes of the source, or all that it has.
const SKIP_SOURCE: &str = "-preamble-bytes=2000000000,1";
/// Is set for the passes, which load this library too.
const IN_PASS: &str = "OBJRT_LAYOUT_PASS";
/// Each names a file that only a pass which sees all that goes in it may write.
const DEPENDENCIES: &str = "-dependency-file";
const DIAGNOSTICS: &str = "-serialize-diagnostic-file";

pub struct Job<'a> {
    arguments: &'a [OsString],
    action: &'a OsStr,
    input: &'a OsStr,
}

impl Job<'_> {
    /// Nothing for any other run, such as one of the passes below.
    pub fn parse(arguments: &[OsString]) -> Option<Job<'_>> {
        let starts =
            |word: &OsString, text: &str| word.as_encoded_bytes().starts_with(text.as_ref());
        let runtime = arguments.iter().rfind(|word| starts(word, "-fobjc-runtime="))?;
        let action = arguments.iter().find(|word| ACTIONS.iter().any(|it| word == it))?;
        let [_, language, input] =
            arguments.array_windows().rfind(|[option, _, _]| option == "-x")?;
        let is_ours = starts(runtime, "-fobjc-runtime=macosx") && starts(language, "objective-c");
        (is_ours && env::var_os(IN_PASS).is_none()).then_some(Job { arguments, action, input })
    }

    /// Finds out by a trial. If that fails, clang is left to report why.
    pub fn needs_two_passes(&self) -> io::Result<bool> {
        if self.input == "-" {
            let mut copy = File::from(memfd_create("source", MemfdFlags::CLOEXEC)?);
            io::copy(&mut io::stdin(), &mut copy)?;
            rustix::stdio::dup2_stdin(copy)?;
            self.rewind_input()?;
        } else if !source::may_implement_a_superclass(self.arguments) {
            return Ok(false);
        }
        let mut trial = self.pass("-emit-llvm".as_ref(), &[DEPENDENCIES])?;
        let output =
            trial.args(["-disable-llvm-passes", "-o", "-"]).stdin(Stdio::inherit()).output()?;
        self.rewind_input()?;
        let text = String::from_utf8_lossy(&output.stdout);
        // A precompiled header loses the alias of a `#pragma weak`.
        Ok(ir::has_overlap(&text) && !text.contains(" = weak alias "))
    }

    fn rewind_input(&self) -> io::Result<()> {
        if self.input == "-" {
            rustix::fs::seek(io::stdin(), SeekFrom::Start(0))?;
        }
        Ok(())
    }

    pub fn run_in_two_passes(&self) -> io::Result<ExitStatus> {
        // It has no name, so no signal can leave it behind.
        let parsed = memfd_create("parsed", MemfdFlags::empty())?;
        let path = format!("/proc/self/fd/{}", parsed.as_raw_fd());
        let mut parse = self.pass("-emit-pch".as_ref(), &[DIAGNOSTICS])?;
        let status = parse.args(["-o", "-"]).stdout(parsed.try_clone()?).status()?;
        if !status.success() {
            return Ok(status);
        }
        let mut emit = self.pass(self.action, &[DEPENDENCIES, DIAGNOSTICS])?;
        emit.args(["-include-pch", &path, SKIP_SOURCE]).status()
    }

    fn pass(&self, action: &OsStr, left_out: &[&str]) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.env(IN_PASS, "1");
        let mut words = self.arguments.iter();
        while let Some(word) = words.next() {
            if left_out.iter().any(|option| word == option) {
                words.next();
            // With -gmodules, the debug information would be left in the precompiled header.
            } else if word != "-dwarf-ext-refs" {
                command.arg(if word == self.action { action } else { word });
            }
        }
        Ok(command)
    }
}
