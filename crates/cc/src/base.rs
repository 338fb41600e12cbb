//! The GNUstep Base that `gnustep-config` describes. Only its folders are taken: its other flags
//! are for another ABI, or are the user's to choose.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::launch::{answer_of, value_of};

pub const ADVICE: &str = "install the Debian package libgnustep-base-dev";

pub fn header_folders() -> Result<Vec<PathBuf>> {
    let mut folders = folders("--objc-flags", "-I")?;
    ensure!(
        folders.iter().any(|folder| folder.join("Foundation/Foundation.h").is_file()),
        "gnustep-config names no folder with Foundation/Foundation.h: {ADVICE}"
    );
    // `make gnustep` puts there what code from Apple's platforms expects beyond Base.
    let frameworks = folders.iter().map(|folder| folder.join("frameworks")).find(|it| it.is_dir());
    folders.splice(..0, frameworks);
    // Naming it would move it ahead of the C++ library's headers, which must come first.
    folders.retain(|folder| folder != Path::new("/usr/include"));
    Ok(folders)
}

pub fn library_folders() -> Result<Vec<PathBuf>> {
    folders("--base-libs", "-L")
}

fn folders(question: &str, option: &str) -> Result<Vec<PathBuf>> {
    let program = which::which("gnustep-config").ok().with_context(|| {
        format!("--foundation needs GNUstep Base, and gnustep-config is not on the path: {ADVICE}")
    })?;
    // It runs make, which would act on the flags of the make that runs this compiler.
    let answer = answer_of(Command::new(program).arg(question).env_remove("MAKEFLAGS"))?;
    let words = shlex::bytes::split(answer.as_encoded_bytes())
        .with_context(|| format!("gnustep-config {question} printed an unclosed quote"))?;
    let mut folders = Vec::new();
    for folder in
        words.iter().filter_map(|word| value_of(option, OsStr::from_bytes(word))).map(PathBuf::from)
    {
        if folder.is_absolute() && folder.is_dir() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    Ok(folders)
}
