//! One run of `clang -cc1` that makes code for Apple's ABI, and the passes that can take its place.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::process::{Command, Stdio};
use std::{env, io};

use rustix::fs::{MemfdFlags, SeekFrom, memfd_create};

const ACTIONS: [&str; 4] = ["-emit-obj", "-emit-llvm", "-emit-llvm-bc", "-S"];
/// Is set for the passes, which load this library too.
const IN_PASS: &str = "OBJRT_LAYOUT_PASS";
/// Each names a file that only a pass over the source as it is may write.
const REPORTS: [&str; 2] = ["-dependency-file", "-serialize-diagnostic-file"];

pub struct Job<'a> {
    arguments: &'a [OsString],
    pub action: &'a OsStr,
    pub input: &'a OsStr,
    pub is_cxx: bool,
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
        let job = Job { arguments, action, input, is_cxx: starts(language, "objective-c++") };
        (is_ours && env::var_os(IN_PASS).is_none()).then_some(job)
    }

    /// Makes standard input a file, which each pass can read from its start.
    pub fn keep_input(&self) -> io::Result<()> {
        let mut copy = File::from(memfd_create("source", MemfdFlags::CLOEXEC)?);
        io::copy(&mut io::stdin(), &mut copy)?;
        Ok(rustix::stdio::dup2_stdin(copy)?)
    }

    pub fn rewind_input(&self) -> io::Result<()> {
        if self.input == "-" {
            rustix::fs::seek(io::stdin(), SeekFrom::Start(0))?;
        }
        Ok(())
    }

    /// What clang makes of the file with these options, in LLVM's text form. Empty if it fails.
    pub fn trial(&self, options: &[OsString]) -> io::Result<String> {
        let mut trial = self.pass("-emit-llvm".as_ref(), options)?;
        let output = trial.args(["-disable-llvm-passes", "-o", "-"]).output()?;
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }

    pub fn pass(&self, action: &OsStr, options: &[OsString]) -> io::Result<Command> {
        self.rewind_input()?;
        let mut command = Command::new(env::current_exe()?);
        command.env(IN_PASS, "1").stdin(Stdio::inherit());
        let mut words = self.arguments.iter();
        while let Some(word) = words.next() {
            if !options.is_empty() && REPORTS.iter().any(|option| word == option) {
                words.next();
            // With -gmodules, the debug information would be left in the precompiled header.
            } else if word != "-dwarf-ext-refs" {
                command.arg(if word == self.action { action } else { word });
            }
        }
        command.args(options);
        Ok(command)
    }
}
