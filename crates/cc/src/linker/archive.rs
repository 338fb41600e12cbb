//! Static libraries. Only the members that the link takes are read.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::ReadCache;
use object::read::archive::{ArchiveFile, ArchiveMember, ArchiveOffset};

use super::symbols::Symbols;

/// It keeps no file open, since a link may have more archives than a process may have files.
pub struct Archive {
    path: PathBuf,
    /// Each symbol, with the offset of the member that defines it.
    pub index: Vec<(String, u64)>,
}

impl Archive {
    pub fn read(path: &Path, file: &ReadCache<File>) -> Option<Archive> {
        let symbols = ArchiveFile::parse(file).ok()?.symbols().ok()?;
        let index = (symbols.into_iter().flatten().map_while(Result::ok))
            .map(|symbol| (String::from_utf8_lossy(symbol.name()).into(), symbol.offset().0));
        Some(Archive { path: path.into(), index: index.collect() })
    }

    pub fn member(&self, offset: u64) -> Option<Symbols> {
        let file = ReadCache::new(File::open(&self.path).ok()?);
        let member = ArchiveFile::parse(&file).ok()?.member(ArchiveOffset(offset)).ok()?;
        self.symbols_of(&member, &file)
    }

    pub fn all_members(&self) -> Vec<Symbols> {
        let Ok(file) = File::open(&self.path).map(ReadCache::new) else { return Vec::new() };
        let members = ArchiveFile::parse(&file).into_iter().flat_map(|archive| archive.members());
        members.map_while(Result::ok).filter_map(|member| self.symbols_of(&member, &file)).collect()
    }

    fn symbols_of(&self, member: &ArchiveMember, file: &ReadCache<File>) -> Option<Symbols> {
        if member.is_thin() {
            let path = self.path.parent()?.join(OsStr::from_bytes(member.name()));
            return Symbols::read(fs::read(path).ok()?.as_slice());
        }
        let (offset, size) = member.file_range();
        Symbols::read(file.range(offset, size))
    }
}
