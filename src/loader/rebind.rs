//! Makes a library's symbol mean another address, as if it had been defined there.
//!
//! The dynamic linker binds a name to its first definition in the link order, which a library that
//! comes later cannot change by itself. So two things are rewritten: the symbol's value, for every
//! look-up still to come, and each word that a relocation has already given the old address.
//!
//! This is only for use while an image loads, and no code is ever changed.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::mem::MaybeUninit;
use std::os::unix::fs::FileExt;
use std::{io, ptr, slice};

use libc::{Elf64_Phdr, Elf64_Sym, PF_W, PF_X, PROT_READ, PROT_WRITE, PT_DYNAMIC, PT_LOAD};

pub struct Rebinding {
    /// The address of a symbol that a library exports.
    pub from: usize,
    pub to: usize,
}

/// # Safety
/// Each `to` must serve every use of its `from`, and last as long as the process. No other thread
/// may be loading or unloading an image.
pub unsafe fn rebind(rebindings: &[Rebinding]) -> io::Result<()> {
    let images = LoadedImage::all();
    let mut changes = Vec::new();
    for &Rebinding { from, to } in rebindings {
        let symbol = symbol_at(from).ok_or(io::ErrorKind::NotFound)?;
        // The dynamic linker adds the library's base to the value, and lets the sum wrap.
        let value = (symbol.st_value as usize).wrapping_add(to.wrapping_sub(from));
        changes.push((ptr::from_ref(&symbol.st_value).expose_provenance(), value));
    }
    for word in images.iter().flat_map(LoadedImage::words_bound_to_symbols) {
        // SAFETY: a relocation's target is mapped, and so is all of its word, which is aligned.
        let bound = unsafe { ptr::with_exposed_provenance::<usize>(word).read_volatile() };
        changes.extend(rebindings.iter().find(|it| it.from == bound).map(|it| (word, it.to)));
    }
    changes.into_iter().try_for_each(|(word, value)| {
        let flags = images.iter().find_map(|image| image.flags_at(word));
        // SAFETY: the word is a symbol's value or a reference to it, which `to` may replace.
        unsafe { overwrite(word, value, flags.ok_or(io::ErrorKind::NotFound)?) }
    })
}

fn symbol_at<'a>(address: usize) -> Option<&'a Elf64_Sym> {
    const RTLD_DL_SYMENT: c_int = 1;
    let (mut image, mut symbol) = (MaybeUninit::uninit(), ptr::null::<Elf64_Sym>());
    let address = ptr::without_provenance(address);
    // SAFETY: the call only compares the address, and gives null or an entry of a symbol table.
    unsafe {
        libc::dladdr1(address, image.as_mut_ptr(), (&raw mut symbol).cast(), RTLD_DL_SYMENT);
        symbol.as_ref()
    }
}

fn page_of(address: usize) -> usize {
    // SAFETY: the call has no preconditions.
    address & !(unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize - 1)
}

/// # Safety
/// The word must be aligned, in a page with these segment flags, and fit to hold the value.
unsafe fn overwrite(word: usize, value: usize, flags: u32) -> io::Result<()> {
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
    symbol_and_type: u64,
    addend: isize,
}

struct LoadedImage {
    base: usize,
    segments: &'static [Elf64_Phdr],
}

impl LoadedImage {
    fn all() -> Vec<LoadedImage> {
        unsafe extern "C" fn add(it: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> c_int {
            // SAFETY: the dynamic linker describes an image that has that many segments, and passes
            // the list along.
            unsafe {
                let segments = slice::from_raw_parts((*it).dlpi_phdr, (*it).dlpi_phnum.into());
                let image = LoadedImage { base: (*it).dlpi_addr as usize, segments };
                (*all.cast::<Vec<LoadedImage>>()).push(image);
            }
            0
        }
        let mut all = Vec::new();
        // SAFETY: `add` expects this list.
        unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut all).cast()) };
        all
    }

    /// The start, end and flags of each segment of one type.
    fn segments(&self, ty: u32) -> impl Iterator<Item = (usize, usize, u32)> {
        self.segments.iter().filter(move |it| it.p_type == ty).map(|it| {
            let start = self.base.wrapping_add(it.p_vaddr as usize);
            (start, start + it.p_memsz as usize, it.p_flags)
        })
    }

    /// The protection of the page, as segment flags, if the address is in this image.
    fn flags_at(&self, address: usize) -> Option<u32> {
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

    fn relocations(&self, (start_tag, size_tag): (u64, u64)) -> Option<&'static [Relocation]> {
        let (start, size) = (self.dynamic_value(start_tag)?, self.dynamic_value(size_tag)?);
        // The dynamic linker adds the base in place, unless the dynamic section is read-only.
        let start = [start, start.wrapping_add(self.base)]
            .into_iter()
            .find(|&start| self.flags_at(start).is_some())?;
        // SAFETY: the dynamic section says where the table is, and both CPUs have addends.
        Some(unsafe { table(start, size) })
    }

    fn words_bound_to_symbols(&self) -> impl Iterator<Item = usize> {
        /// `DT_RELA` and `DT_RELASZ`, then `DT_JMPREL` and `DT_PLTRELSZ`.
        const TABLES: [(u64, u64); 2] = [(7, 8), (23, 2)];
        let relocations = TABLES.into_iter().filter_map(|tags| self.relocations(tags)).flatten();
        relocations
            .filter(|it| it.symbol_and_type >> 32 != 0)
            .map(|it| self.base.wrapping_add(it.offset))
            .filter(|word| word.is_multiple_of(size_of::<usize>()))
    }
}

/// # Safety
/// That many bytes must be mapped at `start`, and hold values of the type.
unsafe fn table<T>(start: usize, bytes: usize) -> &'static [T] {
    // SAFETY: the caller has found such a table there.
    unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start), bytes / size_of::<T>()) }
}
