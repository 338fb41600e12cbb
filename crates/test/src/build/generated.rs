//! A folder whose contents are made anew on every run. A file that is already right keeps its time,
//! so ninja rebuilds nothing for it, and one that is no longer wanted is removed.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

enum Contents {
    Text(Vec<u8>),
    CopyOf(PathBuf),
}

pub struct Generated {
    pub folder: PathBuf,
    files: BTreeMap<PathBuf, Contents>,
}

impl Generated {
    pub fn new(folder: PathBuf) -> Generated {
        Generated { folder, files: BTreeMap::new() }
    }

    /// Gives the file's path. The first to claim a name has it.
    pub fn add(&mut self, name: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> PathBuf {
        let path = self.folder.join(name);
        self.files.entry(path.clone()).or_insert(Contents::Text(text.into()));
        path
    }

    /// Does nothing if the name is taken, by a file or by a folder.
    pub fn add_copy(&mut self, name: &Path, original: &Path) {
        let path = self.folder.join(name);
        let next = self.files.range(path.clone()..).next();
        if !next.is_some_and(|(other, _)| other.starts_with(&path))
            && !path.ancestors().any(|folder| self.files.contains_key(folder))
        {
            self.files.insert(path, Contents::CopyOf(original.into()));
        }
    }

    pub fn write(&self) -> Result<()> {
        for entry in WalkDir::new(&self.folder).contents_first(true).into_iter().flatten() {
            if entry.file_type().is_dir() {
                // Only an empty one goes.
                let _ = fs::remove_dir(entry.path());
            } else if !self.files.contains_key(entry.path()) {
                fs::remove_file(entry.path())
                    .with_context(|| format!("cannot remove {}", entry.path().display()))?;
            }
        }
        for (path, contents) in &self.files {
            contents.write(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

impl Contents {
    fn write(&self, path: &Path) -> io::Result<()> {
        let version = |path: &Path| path.metadata().and_then(|it| Ok((it.len(), it.modified()?)));
        let create =
            || fs::create_dir_all(path.parent().unwrap_or(path)).and(fs::File::create(path));
        match self {
            Contents::Text(text) if fs::read(path).is_ok_and(|old| old == *text) => Ok(()),
            Contents::Text(text) => create()?.write_all(text),
            Contents::CopyOf(original) if version(path).ok() == Some(version(original)?) => Ok(()),
            Contents::CopyOf(original) => {
                let mut copy = create()?;
                io::copy(&mut fs::File::open(original)?, &mut copy)?;
                // An executable fixture stays one, and a read-only one can still be replaced.
                let mode = original.metadata()?.permissions().mode() & 0o777;
                copy.set_permissions(fs::Permissions::from_mode(mode | 0o200))?;
                copy.set_modified(version(original)?.1)
            }
        }
    }
}

pub fn fingerprint(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A name that is this file's alone, and that no tool needs escaped.
pub fn unique_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let plain = name.chars().filter(|it| it.is_ascii_alphanumeric() || "+._".contains(*it));
    format!("{}-{}", fingerprint(file), String::from_iter(plain.take(100)))
}
