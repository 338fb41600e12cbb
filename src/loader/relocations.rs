//! A loaded image's symbols and notes, and the words that the dynamic linker has filled with addresses.
//!
//! This is only for use while an image loads, and no code is ever changed.

use std::ffi::{CStr, c_int, c_void};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;
use std::{io, ptr, slice};

use libc::{Elf64_Phdr, Elf64_Sym, PF_W, PF_X, PROT_READ, PROT_WRITE, PT_DYNAMIC, PT_LOAD};

/// The target of a relocation.
#[derive(Clone, Copy)]
pub struct Word {
    pub address: usize,
    image: LoadedImage,
}

impl Word {
    pub fn get(self) -> usize {
        // SAFETY: a relocation's target is mapped, and so is all of its word, which is aligned.
        unsafe { ptr::with_exposed_provenance::<usize>(self.address).read_volatile() }
    }

    /// # Safety
    /// The value must serve every use of the one that it replaces.
    pub unsafe fn set(self, value: usize) -> io::Result<()> {
        let flags = self.image.flags_at(self.address).ok_or(io::ErrorKind::NotFound)?;
        // SAFETY: the word is aligned, and these are its page's flags.
        unsafe { overwrite(self.address, value, flags) }
    }
}

/// The name of a relocation's symbol. A program has tens of thousands, so one is read only as far
/// as a comparison needs.
#[derive(Clone, Copy)]
pub struct SymbolName {
    symbol: usize,
    names: usize,
}

impl SymbolName {
    /// The byte that follows the prefix, if the name starts with it.
    #[inline(always)]
    fn after(self, prefix: &str) -> Option<u8> {
        // SAFETY: a relocation named this symbol, in an image that stays loaded. Its name is a C
        // string, and a byte is read only if none before it was zero.
        unsafe {
            let offset = (*ptr::with_exposed_provenance::<Elf64_Sym>(self.symbol)).st_name;
            let name = ptr::with_exposed_provenance::<u8>(self.names + offset as usize);
            let is_same = |(index, byte)| byte != 0 && name.add(index).read() == byte;
            prefix.bytes().enumerate().all(is_same).then(|| name.add(prefix.len()).read())
        }
    }

    #[inline(always)]
    pub fn starts_with(self, prefix: &str) -> bool {
        self.after(prefix).is_some()
    }

    #[inline(always)]
    pub fn is(self, name: &str) -> bool {
        self.after(name) == Some(0)
    }
}

fn page_of(address: usize) -> usize {
    static SIZE: LazyLock<usize> =
        // SAFETY: the call has no preconditions.
        LazyLock::new(|| unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize);
    address & !(*SIZE - 1)
}

/// # Safety
/// The word must be aligned, in a page with these segment flags, and fit to hold the value.
pub unsafe fn overwrite(word: usize, value: usize, flags: u32) -> io::Result<()> {
    // A small library may have its symbols and its code in one page, which must stay executable
    // and never be writable too. The kernel can write to it as it is.
    if flags & PF_X != 0 {
        let memory = File::options().write(true).open("/proc/self/mem")?;
        return memory.write_all_at(&value.to_ne_bytes(), word as u64);
    }
    let protect = |protection| {
        let page = ptr::with_exposed_provenance_mut(page_of(word));
        // SAFETY: the page stays readable throughout, and ends as it began.
        let is_done = flags & PF_W != 0 || unsafe { libc::mprotect(page, 1, protection) } == 0;
        is_done.then_some(()).ok_or_else(io::Error::last_os_error)
    };
    protect(PROT_READ | PROT_WRITE)?;
    // SAFETY: the word is aligned, and writable now.
    unsafe { ptr::with_exposed_provenance_mut::<usize>(word).write_volatile(value) };
    protect(PROT_READ)
}

const WORD: usize = size_of::<usize>();
const DT_HASH: u64 = 4;
const DT_GNU_HASH: u64 = 0x6fff_fef5;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_RELACOUNT: u64 = 0x6fff_fff9;
// The tags of each table's start and size.
const RELA: (u64, u64) = (7, 8);
const JMPREL: (u64, u64) = (23, 2);
const RELR: (u64, u64) = (36, 35);
// For x86-64 and AArch64. Neither has a use for the other's numbers.
const COPY_KINDS: [u32; 2] = [5, 1024];
const RELATIVE_KINDS: [u32; 2] = [8, 1027];

/// `Elf64_Dyn`.
#[repr(C)]
struct DynamicEntry {
    tag: u64,
    value: usize,
}

/// `Elf64_Rela`.
#[repr(C)]
struct Relocation {
    offset: usize,
    kind: u32,
    symbol: u32,
    addend: isize,
}

#[derive(Clone, Copy)]
pub struct LoadedImage {
    base: usize,
    segments: &'static [Elf64_Phdr],
}

impl LoadedImage {
    /// # Safety
    /// No image may be unloaded while it, or one of its words, is in use.
    pub unsafe fn all() -> Vec<LoadedImage> {
        let mut all = Vec::new();
        LoadedImage::each(&mut |image| all.push(image));
        all
    }

    /// An image with no words, if none holds the address.
    ///
    /// # Safety
    /// The image must not be unloaded while it, or one of its words, is in use.
    pub unsafe fn holding(address: usize) -> LoadedImage {
        let mut found = LoadedImage { base: 0, segments: &[] };
        LoadedImage::each(&mut |image| {
            if image.flags_at(address).is_some() {
                found = image;
            }
        });
        found
    }

    fn each(mut visit: &mut dyn FnMut(LoadedImage)) {
        unsafe extern "C" fn each(
            it: *mut libc::dl_phdr_info,
            _: usize,
            visit: *mut c_void,
        ) -> c_int {
            // SAFETY: the dynamic linker describes an image that has that many segments, and passes
            // the closure along.
            unsafe {
                let segments = slice::from_raw_parts((*it).dlpi_phdr, (*it).dlpi_phnum.into());
                let image = LoadedImage { base: (*it).dlpi_addr as usize, segments };
                (*visit.cast::<&mut dyn FnMut(LoadedImage)>())(image);
            }
            0
        }
        // SAFETY: `each` expects this closure.
        unsafe { libc::dl_iterate_phdr(Some(each), (&raw mut visit).cast()) };
    }

    /// The start, end and flags of each segment of one type.
    fn segments(self, ty: u32) -> impl Iterator<Item = (usize, usize, u32)> {
        self.segments.iter().filter(move |it| it.p_type == ty).map(move |it| {
            let start = self.base.wrapping_add(it.p_vaddr as usize);
            (start, start + it.p_memsz as usize, it.p_flags)
        })
    }

    /// The protection of the page, as segment flags, if the address is in this image.
    pub fn flags_at(&self, address: usize) -> Option<u32> {
        let (.., flags) = self.segments(PT_LOAD).find(|it| (it.0..it.1).contains(&address))?;
        let is_made_read_only = self
            .segments(libc::PT_GNU_RELRO)
            .any(|(start, end, _)| (page_of(start)..page_of(end)).contains(&address));
        Some(if is_made_read_only { flags & !PF_W } else { flags })
    }

    fn dynamic_value(&self, tag: u64) -> Option<usize> {
        let (start, end, _) = self.segments(PT_DYNAMIC).next()?;
        // SAFETY: the segment is mapped, and is a table of such entries.
        let entries: &[DynamicEntry] = unsafe { table(start, end - start) };
        entries.iter().take_while(|it| it.tag != 0).find(|it| it.tag == tag).map(|it| it.value)
    }

    /// The dynamic linker adds the base in place, unless the dynamic section is read-only.
    fn dynamic_address(&self, tag: u64) -> Option<usize> {
        let value = self.dynamic_value(tag)?;
        [value, value.wrapping_add(self.base)].into_iter().find(|&it| self.flags_at(it).is_some())
    }

    /// # Safety
    /// The tags must be those of the start and the size of a table of `T`.
    unsafe fn dynamic_table<T>(&self, (start, size): (u64, u64)) -> &'static [T] {
        match (self.dynamic_address(start), self.dynamic_value(size)) {
            // SAFETY: the dynamic section says where the table is.
            (Some(start), Some(size)) => unsafe { table(start, size) },
            _ => &[],
        }
    }

    fn word(self, offset: usize) -> Option<Word> {
        let address = self.base.wrapping_add(offset);
        address.is_multiple_of(WORD).then_some(Word { address, image: self })
    }

    /// Each word that was given a symbol's own address, with the symbol's name.
    pub fn words_bound_to_symbols(self) -> impl Iterator<Item = (Word, SymbolName)> {
        let tables = self.dynamic_address(DT_SYMTAB).zip(self.dynamic_address(DT_STRTAB));
        // SAFETY: on both CPUs these tables have addends.
        let [plain, calls] =
            unsafe { [RELA, JMPREL].map(|it| self.dynamic_table::<Relocation>(it)) };
        // The relative ones come first, and are most of a large library's.
        let rest = plain.get(self.dynamic_value(DT_RELACOUNT).unwrap_or(0)..).unwrap_or(plain);
        calls.iter().chain(rest).filter_map(
            #[inline(always)]
            move |it| {
                if it.symbol == 0 || it.addend != 0 || COPY_KINDS.contains(&it.kind) {
                    return None;
                }
                let (symbols, names) = tables?;
                let symbol = symbols + it.symbol as usize * size_of::<Elf64_Sym>();
                Some((self.word(it.offset)?, SymbolName { symbol, names }))
            },
        )
    }

    /// Only the hash table tells how many dynamic symbols there are.
    fn symbol_count(&self) -> Option<usize> {
        let read = |table: usize, index: usize| {
            // SAFETY: each index below is that of a word of the table, by the table's own sizes.
            unsafe { ptr::with_exposed_provenance::<u32>(table).add(index).read() as usize }
        };
        let Some(hash) = self.dynamic_address(DT_GNU_HASH) else {
            return Some(read(self.dynamic_address(DT_HASH)?, 1));
        };
        let (bucket_count, first) = (read(hash, 0), read(hash, 1));
        let buckets = 4 + 2 * read(hash, 2);
        let last_chain = (0..bucket_count).map(|it| read(hash, buckets + it)).max()?;
        // A chain ends with an odd word.
        let mut chain =
            (last_chain.checked_sub(first)?..).map(|it| read(hash, buckets + bucket_count + it));
        Some(last_chain + chain.position(|word| word & 1 != 0)? + 1)
    }

    /// The image's own definition of a symbol. Unlike `dlsym`, this runs no constructor, and never
    /// gives the PLT entry that stands for a function in a program that is not PIE.
    pub fn definition(self, name: &str) -> Option<usize> {
        let (symbols, names) = (self.dynamic_address(DT_SYMTAB)?, self.dynamic_address(DT_STRTAB)?);
        // SAFETY: the table has that many symbols, and each has the offset of its name.
        let symbol = unsafe {
            let all: &[Elf64_Sym] = table(symbols, self.symbol_count()? * size_of::<Elf64_Sym>());
            all.iter().find(|it| {
                let own = ptr::with_exposed_provenance(names + it.st_name as usize);
                it.st_shndx != 0 && CStr::from_ptr(own).to_bytes() == name.as_bytes()
            })?
        };
        Some(self.base.wrapping_add(symbol.st_value as usize))
    }

    /// Whether one of the image's ELF notes holds these bytes.
    pub fn has_note(self, note: &[u8]) -> bool {
        self.segments(libc::PT_NOTE).any(|(start, end, _)| {
            // SAFETY: the segment lies in one that is mapped.
            self.flags_at(start).is_some()
                && unsafe { table::<u8>(start, end - start) }
                    .windows(note.len())
                    .any(|it| it == note)
        })
    }

    /// An address in the image.
    pub fn start(self) -> Option<usize> {
        self.segments(PT_LOAD).next().map(|(start, ..)| start)
    }

    /// Visits each word that was given an address in the image itself.
    pub fn each_relative_word(self, mut visit: impl FnMut(Word)) {
        let mut visit = |offset| {
            if let Some(word) = self.word(offset) {
                visit(word);
            }
        };
        // SAFETY: the first table has addends on both CPUs, and the second is of words.
        let (plain, packed): (&[Relocation], &[usize]) =
            unsafe { (self.dynamic_table(RELA), self.dynamic_table(RELR)) };
        plain.iter().filter(|it| RELATIVE_KINDS.contains(&it.kind)).for_each(|it| visit(it.offset));
        // An even entry is an offset. An odd one has a bit for each of the next 63 words.
        let mut next = 0;
        for &entry in packed {
            let (start, bits, count) =
                if entry & 1 == 0 { (entry, 1, 1) } else { (next, entry >> 1, 63) };
            (0..count).filter(|bit| bits >> bit & 1 != 0).for_each(|bit| visit(start + bit * WORD));
            next = start + count * WORD;
        }
    }
}

/// # Safety
/// That many bytes must be mapped at `start`, and hold values of the type.
unsafe fn table<T>(start: usize, bytes: usize) -> &'static [T] {
    // SAFETY: the caller has found such a table there.
    unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start), bytes / size_of::<T>()) }
}
