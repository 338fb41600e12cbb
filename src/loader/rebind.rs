//! Makes a library's symbol mean another address, as if it had been defined there.
//!
//! The dynamic linker binds a name to its first definition in the link order, which a library that
//! comes later cannot change by itself. So two things are rewritten: the symbol's value, for every
//! look-up still to come, and each word that a relocation has already given the old address.
//!
//! This is only for use while an image loads, and no code is ever changed.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::{io, ptr};

use libc::Elf64_Sym;

use super::relocations::{LoadedImage, Word, overwrite};
use crate::model::registry;

pub struct Rebinding {
    /// The address of a symbol that a library exports.
    pub from: usize,
    pub to: usize,
}

/// # Safety
/// Each `to` must serve every use of its `from`, and last as long as the process. No other thread
/// may be loading or unloading an image.
pub unsafe fn rebind(rebindings: &[Rebinding]) -> io::Result<()> {
    // SAFETY: no other thread is unloading one.
    let images = unsafe { LoadedImage::all() };
    for &Rebinding { from, to } in rebindings {
        // A built-in class has a symbol for each ABI. Once one has moved, the next is found.
        let mut next = Some(symbol_at(from).ok_or(io::ErrorKind::NotFound)?);
        while let Some(symbol) = next.filter(|_| from != to) {
            let word = ptr::from_ref(&symbol.st_value).expose_provenance();
            let flags = images.iter().find_map(|image| image.flags_at(word));
            // The dynamic linker adds the library's base to the value, and lets the sum wrap.
            let value = (symbol.st_value as usize).wrapping_add(to.wrapping_sub(from));
            // SAFETY: the word is the value of a symbol, which `to` may replace.
            unsafe { overwrite(word, value, flags.ok_or(io::ErrorKind::NotFound)?) }?;
            next = symbol_at(from);
        }
    }
    let old = || rebindings.iter().map(|it| it.from);
    let span = old().min().unwrap_or(0)..=old().max().unwrap_or(0);
    for image in &images {
        for (word, name) in image.words_bound_to_symbols().filter(|it| span.contains(&it.0.get())) {
            let Some(rebinding) = rebindings.iter().find(|it| it.from == word.get()) else {
                continue;
            };
            // A class of Apple's ABI that is in use keeps its superclass, which is in its second word.
            let is_superclass = name.starts_with("OBJC_CLASS_$_")
                && registry::inspect_at(word.address - size_of::<usize>(), drop).is_some();
            if !is_superclass {
                // SAFETY: the word is a reference to the symbol, which `to` may replace.
                unsafe { word.set(rebinding.to) }?;
            }
        }
    }
    Ok(())
}

/// The words by which the image that holds `address` refers to a symbol.
///
/// # Safety
/// The image must stay loaded while they are in use.
unsafe fn references(address: usize, symbol: &str) -> impl Iterator<Item = Word> {
    // SAFETY: the image stays loaded.
    let words = unsafe { LoadedImage::holding(address) }.words_bound_to_symbols();
    words.filter(move |(_, name)| name.is(symbol)).map(|(word, _)| word)
}

/// Whether the image that holds `address` asks the dynamic linker for the symbol.
///
/// # Safety
/// No other thread may be unloading the image.
pub unsafe fn imports(address: usize, symbol: &str) -> bool {
    // SAFETY: the image stays loaded.
    unsafe { references(address, symbol) }.next().is_some()
}

/// Makes the symbol mean `to` for the image that holds `address`, and for no other.
///
/// # Safety
/// `to` must serve each of the image's uses of the symbol. No other thread may be unloading it.
pub unsafe fn bind_in_image(address: usize, symbol: &str, to: usize) -> io::Result<()> {
    // SAFETY: the image stays loaded, and each word is a reference that `to` may replace.
    unsafe { references(address, symbol).try_for_each(|word| word.set(to)) }
}

/// Like `bind_in_image` for the first reference alone, which for a function is the one that calls use.
///
/// # Safety
/// `to` must do the same as the function. No other thread may be unloading the image.
pub unsafe fn bind_call_in_image(address: usize, function: &str, to: usize) -> io::Result<()> {
    // SAFETY: the image stays loaded, and the word is a reference that `to` may replace.
    unsafe { references(address, function).next().map_or(Ok(()), |word| word.set(to)) }
}

pub(super) fn symbol_at<'a>(address: usize) -> Option<&'a Elf64_Sym> {
    const RTLD_DL_SYMENT: c_int = 1;
    let (mut image, mut symbol) = (MaybeUninit::uninit(), ptr::null::<Elf64_Sym>());
    let address = ptr::without_provenance(address);
    // SAFETY: the call only compares the address, and gives null or an entry of a symbol table. With
    // an entry, it fills in `image`.
    unsafe {
        libc::dladdr1(address, image.as_mut_ptr(), (&raw mut symbol).cast(), RTLD_DL_SYMENT);
        symbol.as_ref().filter(|_| image.assume_init().dli_saddr.cast_const() == address)
    }
}
