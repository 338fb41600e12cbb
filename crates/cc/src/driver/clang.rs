//! Finding clang, and the tools that it would run.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::options::Options;
use crate::launch::{answer_of, joined};

const VARIABLE: &str = "OBJRT_CLANG";
const OLDEST_VERSION: u32 = 15;
const ADVICE: &str = "install the Debian package clang-19";

pub struct Clang {
    pub path: PathBuf,
    version: u32,
}

impl Clang {
    /// For ELF, LLVM 19's link-time optimizer leaves out the pass that finishes ARC code, and
    /// crashes. 22 has that pass.
    pub fn links_arc_bitcode(&self) -> bool {
        self.version >= 22
    }

    /// Asks clang, since it also looks in its own folder and under the target's name.
    pub fn find_tool(&self, options: &Options, name: OsString) -> Result<OsString> {
        if name.as_encoded_bytes().contains(&b'/') {
            return Ok(name);
        }
        let question = joined("-print-prog-name=", name);
        answer_of(Command::new(&self.path).args(&options.toolchain).arg(question))
    }

    /// What GNU's linkers need to read this clang's bitcode, if it is installed.
    pub fn lto_plugin(&self) -> Result<Option<OsString>> {
        let path = answer_of(Command::new(&self.path).arg("-print-file-name=LLVMgold.so"))?;
        Ok(Path::new(&path).is_absolute().then_some(path))
    }
}

pub fn find() -> Result<Clang> {
    if let Some(name) = env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
        let clang = which::which(&name).ok().with_context(|| {
            format!("{VARIABLE} names {}, which is not a program: {ADVICE}", name.display())
        })?;
        ensure!(!is_this_program(&clang), "{VARIABLE} must name clang, and not objrt-cc");
        return recent_enough(clang);
    }
    let plain = which::which_all("clang").into_iter().flatten().find(|path| !is_this_program(path));
    match plain.map(recent_enough) {
        Some(Ok(clang)) => Ok(clang),
        refusal => (newest_numbered().map(recent_enough).or(refusal))
            .with_context(|| format!("there is no clang on the path: {ADVICE}"))?,
    }
}

/// A link named `clang` may lead here, for a build that runs no other compiler.
fn is_this_program(path: &Path) -> bool {
    path.canonicalize().ok() == env::current_exe().ok()
}

fn newest_numbered() -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let entries = env::split_paths(&folders).filter_map(|folder| folder.read_dir().ok()).flatten();
    let mut versions: Vec<u32> =
        entries.filter_map(|entry| number_after("clang-", entry.ok()?.file_name())).collect();
    versions.sort_unstable();
    let mut programs = versions.iter().rev().flat_map(|n| which::which(format!("clang-{n}")));
    programs.find(|path| !is_this_program(path))
}

fn recent_enough(clang: PathBuf) -> Result<Clang> {
    let version = version_in_path(&clang).map_or_else(|| reported_version(&clang), Ok)?;
    ensure!(
        version >= OLDEST_VERSION,
        "{} is version {version}, and objrt needs clang {OLDEST_VERSION} or later: {ADVICE}",
        clang.display()
    );
    Ok(Clang { path: clang, version })
}

/// Starting clang only to ask would double the time that a small file takes.
fn version_in_path(clang: &Path) -> Option<u32> {
    let path = clang.canonicalize().ok()?;
    number_after("clang-", path.file_name()?)
        .or_else(|| number_after("llvm-", path.ancestors().nth(2)?.file_name()?))
}

fn reported_version(clang: &Path) -> Result<u32> {
    let answer = answer_of(Command::new(clang).arg("-dumpversion"))?;
    (answer.to_str().and_then(|version| version.split('.').next()?.parse().ok()))
        .with_context(|| format!("{} does not give its version: {ADVICE}", clang.display()))
}

fn number_after(stem: &str, name: impl AsRef<Path>) -> Option<u32> {
    name.as_ref().to_str()?.strip_prefix(stem)?.parse().ok()
}
