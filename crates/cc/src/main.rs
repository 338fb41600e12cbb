//! objrt-cc: clang with the flags for Apple's ABI on objrt.
//!
//! One binary has two roles. As the driver it adds the compiler's flags. clang then runs it again
//! under another name as its linker, where it adds the libraries. So the driver never has to work
//! out whether a command links, and the linker sees the objects of a one-step build.

mod apple_ld;
mod base;
mod driver;
mod installation;
mod launch;
mod linker;
mod response_file;

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = env::args_os();
    let program = PathBuf::from(arguments.next().unwrap_or_default());
    let arguments = arguments.collect();
    let result = match program.file_name().and_then(|name| name.to_str()) {
        Some(linker::NAME) => linker::run(arguments, false),
        Some(linker::FOUNDATION_NAME) => linker::run(arguments, true),
        _ => driver::run(arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "objrt-cc: error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
