//! Where the real linker looks for a library.

use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::command_line::Mode;
use super::real_linker;
use crate::launch::{joined, value_of};

#[derive(Default)]
pub struct Search {
    /// The values of `-L`.
    pub folders: Vec<PathBuf>,
    pub sysroot: OsString,
    own_folders: OnceCell<Vec<PathBuf>>,
}

impl Search {
    pub fn find(&self, name: &OsStr, mode: Mode, cpu: &str) -> Option<PathBuf> {
        self.find_in_named_folders(name, mode).or_else(|| {
            let folders = self.own_folders.get_or_init(|| self.ask_linker(cpu).unwrap_or_default());
            find_library(folders, name, mode)
        })
    }

    pub fn find_in_named_folders(&self, name: &OsStr, mode: Mode) -> Option<PathBuf> {
        let folders = Vec::from_iter(self.folders.iter().map(|folder| self.rooted(folder)));
        find_library(&folders, name, mode)
    }

    /// A path may start with `=` or `$SYSROOT`.
    pub fn rooted(&self, path: &Path) -> PathBuf {
        match value_of("=", path.as_ref()).or(value_of("$SYSROOT", path.as_ref())) {
            Some(rest) => OsString::from_iter([&self.sysroot, rest]).into(),
            None => path.into(),
        }
    }

    pub fn is_in_sysroot(&self, path: &Path) -> bool {
        let both = (path.canonicalize(), Path::new(&self.sysroot).canonicalize());
        matches!(both, (Ok(path), Ok(root)) if path.starts_with(&root))
    }

    /// GNU ld and gold have folders of their own, which depend on how they were built. Asked for a
    /// library that does not exist, they say where they looked. lld has none.
    fn ask_linker(&self, cpu: &str) -> Option<Vec<PathBuf>> {
        let mut command = Command::new(real_linker(cpu).ok()?);
        command.env("LC_ALL", "C").args(["--verbose", "-l:objrt-absent", "-o", "/dev/null"]);
        command.args((!self.sysroot.is_empty()).then(|| joined("--sysroot=", &self.sysroot)));
        let output = command.output().ok()?;
        let report = [output.stdout, output.stderr].concat();
        let folders = report.split(|&byte| byte == b'\n').filter_map(|line| {
            const START: &[u8] = b"ttempt to open ";
            let line = line.strip_suffix(b"/objrt-absent failed")?;
            let start = line.windows(START.len()).position(|text| text == START)?;
            Some(OsStr::from_bytes(&line[start + START.len()..]).into())
        });
        Some(folders.collect())
    }
}

/// The file that `-l` finds in these folders.
pub fn find_library(folders: &[PathBuf], name: &OsStr, mode: Mode) -> Option<PathBuf> {
    let with_ending = |ending: &str| OsString::from_iter(["lib".as_ref(), name, ending.as_ref()]);
    let names = match value_of(":", name) {
        Some(exact) => vec![exact.into()],
        None if mode.is_static => vec![with_ending(".a")],
        None => vec![with_ending(".so"), with_ending(".a")],
    };
    let mut paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.find(|path| path.is_file())
}
