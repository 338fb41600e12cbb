//! Static libraries. Only the members that the link takes are read.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::ReadCache;
use object::read::archive::{ArchiveFile, ArchiveMember, ArchiveOffset};

use super::symbols::Symbols;

/// It keeps no file open, since a link may have more archives than a process may have files.
pub struct Archive {
    path: PathBuf,
    /// Each symbol, with the key of the member that defines it.
    pub index: Vec<(String, u64)>,
    pub form: Form,
}

#[derive(PartialEq)]
pub enum Form {
    /// A member's key is its offset.
    Indexed,
    /// A member's key is its position. lld needs no index, and `ar` may write none for bitcode.
    Unindexed,
    /// An object between `--start-lib` and `--end-lib` is linked as an archive's member is.
    LoneObject,
}

impl Archive {
    pub fn read(path: &Path, file: &ReadCache<File>) -> Option<Archive> {
        let symbols = ArchiveFile::parse(file).ok()?.symbols().ok()?;
        let index = (symbols.into_iter().flatten().map_while(Result::ok))
            .map(|symbol| (String::from_utf8_lossy(symbol.name()).into(), symbol.offset().0));
        let archive = Archive { path: path.into(), index: index.collect(), form: Form::Indexed };
        Some(if archive.index.is_empty() { Archive::scan(path, Form::Unindexed) } else { archive })
    }

    /// Makes the index from the members.
    pub fn scan(path: &Path, form: Form) -> Archive {
        let mut archive = Archive { path: path.into(), index: Vec::new(), form };
        for (position, symbols) in archive.all_members() {
            archive.index.extend(symbols.defined.into_iter().map(|name| (name, position as u64)));
        }
        archive
    }

    pub fn member(&self, key: u64) -> Option<Symbols> {
        let file = ReadCache::new(File::open(&self.path).ok()?);
        let member = match self.form {
            Form::Indexed => ArchiveFile::parse(&file).ok()?.member(ArchiveOffset(key)),
            Form::Unindexed => ArchiveFile::parse(&file).ok()?.members().nth(key as usize)?,
            Form::LoneObject => return Symbols::read(&file),
        };
        self.symbols_of(&member.ok()?, &file)
    }

    /// Those that have symbols, each with its position in the archive.
    pub fn all_members(&self) -> Vec<(usize, Symbols)> {
        if self.form == Form::LoneObject {
            return Vec::from_iter(self.member(0).map(|symbols| (0, symbols)));
        }
        let Ok(file) = File::open(&self.path).map(ReadCache::new) else { return Vec::new() };
        let members = ArchiveFile::parse(&file).into_iter().flat_map(|archive| archive.members());
        let members = members.map_while(Result::ok).enumerate();
        members.filter_map(|(at, member)| Some((at, self.symbols_of(&member, &file)?))).collect()
    }

    /// The members at these rising positions, each with a name that says where it is from.
    pub fn extract(&self, positions: &[usize]) -> Result<Vec<(String, Vec<u8>)>> {
        let complaint = || format!("cannot read {}", self.path.display());
        let file = ReadCache::new(File::open(&self.path).with_context(complaint)?);
        let name_of = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let mut members = Vec::new();
        let all = ArchiveFile::parse(&file).with_context(complaint)?.members().enumerate();
        for (_, member) in all.filter(|(at, _)| positions.binary_search(at).is_ok()) {
            let member = member.with_context(complaint)?;
            let path = self.path_of(&member);
            let contents = match member.is_thin() {
                true => fs::read(&path).with_context(complaint)?,
                false => member.data(&file).with_context(complaint)?.into(),
            };
            members.push((format!("{}:{}", name_of(&self.path), name_of(&path)), contents));
        }
        Ok(members)
    }

    /// Where a thin archive's member is.
    fn path_of(&self, member: &ArchiveMember) -> PathBuf {
        self.path.with_file_name(OsStr::from_bytes(member.name()))
    }

    fn symbols_of(&self, member: &ArchiveMember, file: &ReadCache<File>) -> Option<Symbols> {
        if member.is_thin() {
            return Symbols::read(fs::read(self.path_of(member)).ok()?.as_slice());
        }
        let (offset, size) = member.file_range();
        Symbols::read(file.range(offset, size))
    }
}

/// An archive of these names and contents. It has no index, so it can only be linked whole.
pub fn write(members: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut file = object::archive::MAGIC.to_vec();
    let mut append = |name: &str, contents: &[u8]| {
        let header =
            format!("{name:16}{0:<12}{0:<6}{0:<6}{1:<8}{2:<10}`\n", 0, 644, contents.len());
        file.extend(header.as_bytes());
        file.extend(contents);
        file.resize(file.len().next_multiple_of(2), b'\n');
    };
    let names = Vec::from_iter(members.iter().map(|(name, _)| format!("{name}/\n")));
    append("//", names.concat().as_bytes());
    let mut offset = 0;
    for (name, (_, contents)) in names.iter().zip(members) {
        append(&format!("/{offset}"), contents);
        offset += name.len();
    }
    file
}
