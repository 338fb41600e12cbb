//! A library for clang's `-fplugin`, so that it lays out each class from all of its ivars.
//!
//! Where one file implements a class and its superclass, clang 19 and later take ivar offsets for
//! constants. But clang emits each declaration as soon as it has read it, when a later
//! `@implementation` may still add ivars. Two ivars then share their bytes, or code and reflection
//! disagree on where one is. LLVM's pull request 126591 cures only some of that: clang 22 has the rest.
//!
//! A trial shows whether that would happen. If so, clang is made to read all of the file's classes
//! before it emits any. Any other file is left to clang.
//!
//! pkg-config can give only flags, and this is the flag that runs code before clang reads a file.
//! It uses none of clang's C++ interface, which differs with each version.

mod ir;
mod job;
mod remedy;
mod response_file;
mod source;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{self, Command};
use std::{env, io};

use self::job::Job;

/// Has clang's driver start a process for each compilation, whose arguments then describe it.
const OWN_PROCESS: &str = "-fno-integrated-cc1";

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = on_load;

extern "C" fn on_load() {
    if let Err(error) = take_over(&Vec::from_iter(env::args_os())) {
        eprintln!("objrt: cannot run clang again, to lay out this file's classes: {error}");
        process::exit(1);
    }
}

/// Returns only if clang is to go on as usual.
fn take_over(words: &[OsString]) -> io::Result<()> {
    let [name, arguments @ ..] = words else { return Ok(()) };
    let expanded = response_file::expand(arguments);
    let arguments = expanded.as_deref().unwrap_or(arguments);
    if arguments.first().is_some_and(|word| word == "-cc1") {
        let Some(job) = Job::parse(arguments) else { return Ok(()) };
        if job.input == "-" {
            job.keep_input()?;
        } else if !source::may_implement_a_superclass(arguments) {
            return Ok(());
        }
        if let Some(status) = remedy::compile(&job)? {
            process::exit(status.code().unwrap_or(1));
        }
    } else if !arguments.iter().any(|word| word == OWN_PROCESS) && may_name_such_a_file(words) {
        let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        let (options, inputs) = arguments.split_at(end);
        let mut driver = Command::new(env::current_exe()?);
        // The driver has already named the arguments that it does not use.
        driver.arg0(name).args(options).args([OWN_PROCESS, "-Qunused-arguments"]);
        return Err(driver.args(inputs).exec());
    }
    Ok(())
}

/// Standard input and response files are left for the compilation to look at.
fn may_name_such_a_file(arguments: &[OsString]) -> bool {
    arguments.iter().any(|word| word == "-" || word.as_encoded_bytes().starts_with(b"@"))
        || source::may_implement_a_superclass(arguments)
}
