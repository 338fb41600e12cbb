//! The ELF images of another process. They are read from its memory, since their files may have been
//! replaced, or be in another mount namespace.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::IoSliceMut;
use std::ops::Range;
use std::{fs, io};

use nix::sys::uio::{RemoteIoVec, process_vm_readv};
use nix::unistd::Pid;
use object::NativeEndian as Native;
use object::elf::{self, Dyn64, FileHeader64, ProgramHeader64, ProgramType, Sym64};
use object::read::elf::{FileHeader, GnuHashTable, HashTable, ProgramHeader};
use object::read::{ReadRef, StringTable};

const ORDER: Native = Native {};
type Header = FileHeader64<Native>;
/// Its address and its bytes.
type Section = (u64, Vec<u8>);

/// The program may have overwritten the sizes that it gives.
const MAX_BYTES: u64 = 1 << 28;

/// Gives fewer bytes if the rest cannot be read.
pub fn read(thread: Pid, address: u64, length: u64) -> Vec<u8> {
    let mut bytes = vec![0; length.min(MAX_BYTES) as usize];
    let remote = RemoteIoVec { base: address as usize, len: bytes.len() };
    let count = process_vm_readv(thread, &mut [IoSliceMut::new(&mut bytes)], &[remote]);
    bytes.truncate(count.unwrap_or(0));
    bytes
}

/// A line of `/proc/PID/maps`.
struct Mapping<'a> {
    start: u64,
    offset: u64,
    is_code: bool,
    path: &'a str,
}

impl Mapping<'_> {
    /// Gives nothing for memory with no name.
    fn parse(line: &str) -> Option<Mapping<'_>> {
        let [addresses, access, offset, _, _, path] = *Vec::from_iter(line.splitn(6, ' ')) else {
            return None;
        };
        Some(Mapping {
            start: u64::from_str_radix(addresses.split_once('-')?.0, 16).ok()?,
            offset: u64::from_str_radix(offset, 16).ok()?,
            is_code: access.contains('x'),
            path: Some(path.trim_start()).filter(|it| !it.is_empty())?,
        })
    }
}

#[derive(Default)]
pub struct Exports {
    pub soname: Vec<u8>,
    pub symbols: HashMap<Vec<u8>, Range<u64>>,
}

pub struct Image {
    thread: Pid,
    pub path: String,
    bias: u64,
    segments: Vec<ProgramHeader64<Native>>,
    exports: OnceCell<Exports>,
    unwind_tables: OnceCell<Option<[Section; 2]>>,
}

impl Image {
    pub fn all(thread: Pid) -> io::Result<Vec<Image>> {
        let maps = fs::read(format!("/proc/{thread}/maps"))?;
        let maps = String::from_utf8_lossy(&maps);
        let mappings = Vec::from_iter(maps.lines().filter_map(Mapping::parse));
        let mut images: Vec<Image> = Vec::new();
        // Starting from the code passes over files that the program has mapped only to read them.
        for (index, code) in mappings.iter().enumerate().filter(|(_, it)| it.is_code) {
            if images.last().is_some_and(|last| last.holds(code.start + 4095)) {
                continue;
            }
            // lld maps a file's first page again for each segment that begins in it.
            let same_file = mappings[..=index].iter().rev().take_while(|it| it.path == code.path);
            let starts = same_file.filter(|it| it.offset == 0);
            let mut found = starts.filter_map(|it| Image::at(thread, it.start, it.path));
            images.extend(found.find(|image| image.has_code_at(code.start)));
        }
        Ok(images)
    }

    /// Whether a mapping of the image's code would begin there.
    fn has_code_at(&self, address: u64) -> bool {
        let page = nix::unistd::sysconf(nix::unistd::SysconfVar::PAGE_SIZE).ok().flatten();
        let mask = !(page.unwrap_or(4096) as u64 - 1);
        self.segments.iter().any(|it| {
            it.p_flags(ORDER).contains(elf::PF_X)
                && self.bias.wrapping_add(it.p_vaddr(ORDER)) & mask == address
        })
    }

    fn at(thread: Pid, start: u64, path: &str) -> Option<Image> {
        let page = read(thread, start, 4096);
        let segments = Header::parse(&*page).ok()?.program_headers(ORDER, &*page).ok()?;
        let first = segments.iter().find(|it| it.p_type(ORDER) == elf::PT_LOAD)?;
        Some(Image {
            thread,
            path: path.into(),
            bias: start.wrapping_sub(first.p_vaddr(ORDER)).wrapping_add(first.p_offset(ORDER)),
            segments: segments.into(),
            exports: OnceCell::new(),
            unwind_tables: OnceCell::new(),
        })
    }

    fn segments(&self, kind: ProgramType) -> impl Iterator<Item = Range<u64>> {
        self.segments.iter().filter(move |it| it.p_type(ORDER) == kind).map(|it| {
            let start = self.bias.wrapping_add(it.p_vaddr(ORDER));
            start..start.saturating_add(it.p_memsz(ORDER))
        })
    }

    pub fn holds(&self, address: u64) -> bool {
        self.segments(elf::PT_LOAD).any(|it| it.contains(&address))
    }

    fn read(&self, addresses: Range<u64>) -> Vec<u8> {
        read(self.thread, addresses.start, addresses.end - addresses.start)
    }

    /// As far as the end of the segment.
    fn read_from(&self, address: u64) -> Option<Vec<u8>> {
        let segment = self.segments(elf::PT_LOAD).find(|it| it.contains(&address))?;
        Some(self.read(address..segment.end))
    }

    pub fn has_note(&self, name: &[u8]) -> bool {
        let mut notes = self.segments(elf::PT_NOTE).map(|it| self.read(it));
        notes.any(|bytes| bytes.windows(name.len()).any(|it| it == name))
    }

    pub fn exports(&self) -> &Exports {
        self.exports.get_or_init(|| self.read_exports().unwrap_or_default())
    }

    pub fn symbol(&self, name: &str) -> Option<&Range<u64>> {
        self.exports().symbols.get(name.as_bytes())
    }

    fn read_exports(&self) -> Option<Exports> {
        let dynamic = self.read(self.segments(elf::PT_DYNAMIC).next()?);
        let entries: &[Dyn64<Native>] = (&*dynamic).read_slice_at(0, dynamic.len() / 16).ok()?;
        let value =
            |tag| Some(entries.iter().find(|it| it.d_tag.get(ORDER) == tag)?.d_val.get(ORDER));
        // glibc relocates the entries, unless they are read-only.
        let address =
            |tag| value(tag).map(|it| if self.holds(it) { it } else { it.wrapping_add(self.bias) });
        let count = match address(elf::DT_GNU_HASH) {
            Some(at) => GnuHashTable::<Header>::parse(ORDER, &read(self.thread, at, 1 << 20))
                .ok()?
                .symbol_table_length(ORDER)?,
            None => HashTable::<Header>::parse(ORDER, &self.read_from(address(elf::DT_HASH)?)?)
                .ok()?
                .symbol_table_length(),
        };
        let names = read(self.thread, address(elf::DT_STRTAB)?, value(elf::DT_STRSZ)?);
        let names: StringTable = StringTable::new(&names);
        let table = read(self.thread, address(elf::DT_SYMTAB)?, u64::from(count) * 24);
        let table: &[Sym64<Native>] = (&*table).read_slice_at(0, count as usize).ok()?;
        let defined = table.iter().filter(|it| it.st_shndx.get(ORDER) != elf::SHN_UNDEF);
        let symbols = defined.filter_map(|it| {
            let start = self.bias.wrapping_add(it.st_value.get(ORDER));
            let name = names.get(it.st_name.get(ORDER)).ok()?;
            Some((name.into(), start..start.saturating_add(it.st_size.get(ORDER))))
        });
        let soname = value(elf::DT_SONAME).and_then(|at| names.get(at as u32).ok());
        Some(Exports { soname: soname.unwrap_or_default().into(), symbols: symbols.collect() })
    }

    /// `.eh_frame_hdr` and `.eh_frame`.
    pub fn unwind_tables(&self) -> Option<&[Section; 2]> {
        let read = || {
            let addresses = self.segments(elf::PT_GNU_EH_FRAME).next()?;
            let (start, index) = (addresses.start, self.read(addresses));
            let bases = gimli::BaseAddresses::default().set_eh_frame_hdr(start);
            let header =
                gimli::EhFrameHdr::new(&index, gimli::NativeEndian).parse(&bases, 8).ok()?;
            let frames = header.eh_frame_ptr().direct().ok()?;
            Some([(start, index), (frames, self.read_from(frames)?)])
        };
        self.unwind_tables.get_or_init(read).as_ref()
    }
}
