//! The ways to make clang read every `@implementation` before it emits one. Each can change what some
//! files mean, so a trial has to confirm it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::process::ExitStatus;

use rustix::fs::{MemfdFlags, memfd_create};

use crate::job::Job;
use crate::{ir, source};

/// Clang skips that many bytes of the source, or all that it has.
const SKIP_SOURCE: &str = "-preamble-bytes=2000000000,1";

struct Remedy {
    options: Vec<OsString>,
    /// Those that a pass with the options will not give again.
    warnings: Vec<u8>,
    /// The options name it.
    _file: File,
}

/// Nothing if clang is to compile the file as it is: it is right, has errors, or has no remedy.
pub fn compile(job: &Job) -> io::Result<Option<ExitStatus>> {
    let plain = job.trial(&[])?;
    if ir::has_overlap(&plain) {
        for prepare in [enclose, precompile] {
            let Some(remedy) = prepare(job)? else { continue };
            let text = job.trial(&remedy.options)?;
            if !text.is_empty() && !ir::has_overlap(&text) && ir::have_same_outline(&plain, &text) {
                io::stderr().write_all(&remedy.warnings)?;
                return job.pass(job.action, &remedy.options)?.status().map(Some);
            }
        }
    }
    job.rewind_input()?;
    Ok(None)
}

/// A file that the passes inherit, and their path to it. No signal can leave it behind.
fn shared_file() -> io::Result<(File, String)> {
    let file = File::from(memfd_create("layout", MemfdFlags::empty())?);
    let path = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok((file, path))
}

/// Clang emits a block of `extern "C++"` only at its end. But a function of C cannot be defined in one.
fn enclose(job: &Job) -> io::Result<Option<Remedy>> {
    let text = if job.is_cxx { fs::read(job.input).unwrap_or_default() } else { Vec::new() };
    let Some(classes) = source::implementations(&text) else { return Ok(None) };
    let (mut file, path) = shared_file()?;
    let (before, after) = (&text[..classes.start], &text[classes.end..]);
    file.write_all(&[before, b"extern \"C++\" { ", &text[classes], b" }", after].concat())?;
    let names = OsString::from_iter([job.input, ";".as_ref(), path.as_ref()]);
    Ok(Some(Remedy {
        options: vec!["-remap-file".into(), names],
        warnings: Vec::new(),
        _file: file,
    }))
}

/// Makes the whole file a precompiled header. Clang then loses the aliases of functions, and runs the
/// initializers in a namespace after those outside it.
fn precompile(job: &Job) -> io::Result<Option<Remedy>> {
    let (file, path) = shared_file()?;
    let mut parse = job.pass("-emit-pch".as_ref(), &["-o".into(), "-".into()])?;
    let output = parse.stdout(file.try_clone()?).output()?;
    let options = vec!["-include-pch".into(), path.into(), SKIP_SOURCE.into()];
    Ok(output.status.success().then_some(Remedy { options, warnings: output.stderr, _file: file }))
}
