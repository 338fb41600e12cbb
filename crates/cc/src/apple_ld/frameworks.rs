//! What `-framework NAME` links: `libNAME` from the user's folders, or from Base's.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::base;
use crate::launch::value_of;

/// The folders of `-F`, and then those of `-L`.
pub struct Search {
    folders: Vec<PathBuf>,
}

pub struct Framework {
    library: Option<PathBuf>,
    pub is_beside_base: bool,
}

impl Search {
    pub fn of(words: &[OsString]) -> Search {
        let mut folders = Vec::new();
        for option in ["-F", "-L"] {
            for (index, word) in words.iter().enumerate() {
                folders.extend(match value_of(option, word) {
                    Some(folder) if folder.is_empty() => words.get(index + 1).map(PathBuf::from),
                    folder => folder.map(PathBuf::from),
                });
            }
        }
        Search { folders }
    }

    pub fn find(&self, option: &str, name: &OsStr) -> Result<Framework> {
        if is_beside_base(name) {
            return Ok(Framework { library: in_bases_folders(name), is_beside_base: true });
        }
        let shown = name.display();
        let Some(library) = library_in(&self.folders, name) else {
            bail!(
                "{option} {shown}: there is no such framework, that is, no lib{shown}.so in a \
                 folder of -F or -L, or beside GNUstep Base"
            );
        };
        // Base and what stands beside it are the system's frameworks, which are never missing.
        ensure!(
            option != "-weak_framework",
            "{option} {shown} is not supported: ELF has no optional libraries, so use -framework \
             or dlopen"
        );
        Ok(Framework { library: Some(path::absolute(library)?), is_beside_base: false })
    }

    /// The file for a `-lNAME` that only `libNAME.dylib` answers to.
    pub fn dylib(&self, word: &OsStr) -> Option<OsString> {
        let name = value_of("-l", word)?;
        let file = OsString::from_iter(["lib".as_ref(), name, ".dylib".as_ref()]);
        let is_there = self.folders.iter().any(|folder| folder.join(&file).is_file());
        (is_there && library_in(&self.folders, name).is_none())
            .then(|| OsString::from_iter(["-l:".as_ref(), file.as_os_str()]))
    }
}

impl Framework {
    /// Apple's linker keeps a framework that gives no symbol, and records where it is.
    pub fn words(self) -> Vec<OsString> {
        let Some(library) = self.library else { return Vec::new() };
        let mut words = vec!["--push-state".into(), "--no-as-needed".into()];
        words.extend([library.clone().into(), "--pop-state".into()]);
        if library.extension().is_none_or(|ending| ending != "a")
            && let Some(folder) = library.parent()
        {
            words.extend(["-rpath".into(), folder.into()]);
        }
        words
    }
}

/// Whether the framework is Foundation, or came with it. Such a one implies `--foundation`.
pub fn is_beside_base(name: &OsStr) -> bool {
    name == "Foundation" || in_bases_folders(name).is_some()
}

/// Debian's Base shares its folder with every other library, so the headers must be Base's
/// neighbours too.
fn in_bases_folders(name: &OsStr) -> Option<PathBuf> {
    let library = library_in(&base::library_folders().ok()?, name)?;
    base::header_folders().ok()?.iter().any(|folder| folder.join(name).is_dir()).then_some(library)
}

fn library_in(folders: &[PathBuf], name: &OsStr) -> Option<PathBuf> {
    let library = |ending: &str| OsString::from_iter(["lib".as_ref(), name, ending.as_ref()]);
    let bundle = Path::new(name).with_added_extension("framework").join(name);
    let files = [bundle, library(".so").into(), library(".a").into()];
    let mut paths = folders.iter().flat_map(|folder| files.iter().map(|file| folder.join(file)));
    paths.find(|path| path.is_file())
}
