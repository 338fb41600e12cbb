//! Finds where an object file takes the address of a class's symbol, as protobuf's generated files do.

use std::fs::File;
use std::path::Path;

use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, ReadCache, ReadRef, SymbolIndex};

use super::class_symbol::{ClassSymbol, Part};

/// How an object file reaches a symbol, outside the records that clang leaves for the runtime.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// By the global offset table.
    Table,
    /// By a word of writable data.
    Word,
    /// By the class pointer of a string literal, under `-fno-constant-cfstrings`.
    Literal,
    /// From an instruction or from read-only data.
    Fixed,
    /// By a word that is not aligned, or that each thread has a copy of.
    OddWord,
}

const WORD_KINDS: [elf::RelocationType; 2] = [elf::R_X86_64_64, elf::R_AARCH64_ABS64];
const TABLE_KINDS: [elf::RelocationType; 8] = [
    elf::R_X86_64_GOT64,
    elf::R_X86_64_GOTPCREL,
    elf::R_X86_64_GOTPCRELX,
    elf::R_X86_64_REX_GOTPCRELX,
    elf::R_AARCH64_GOT_LD_PREL19,
    elf::R_AARCH64_ADR_GOT_PAGE,
    elf::R_AARCH64_LD64_GOT_LO12_NC,
    elf::R_AARCH64_LD64_GOTPAGE_LO15,
];

/// The classes of other files whose addresses an object file takes.
pub fn taken_by<'data, R: ReadRef<'data>>(
    data: R,
    sections: &SectionTable<'data, FileHeader64<LE>, R>,
    symbols: &SymbolTable<'data, FileHeader64<LE>, R>,
) -> object::Result<Vec<(String, Reach)>> {
    let (mut classes, mut variables, mut taken) = (Vec::new(), Vec::new(), Vec::new());
    for (index, symbol) in symbols.enumerate() {
        let name = String::from_utf8_lossy(symbols.symbol_name(LE, symbol)?);
        if !symbol.is_undefined(LE) {
            if symbol.st_type() == elf::STT_OBJECT && !name.contains("OBJC_") {
                let start = symbol.st_value(LE);
                let bytes = start..start.saturating_add(symbol.st_size(LE));
                variables.push((symbols.symbol_section(LE, symbol, index)?, bytes));
            }
        } else if ClassSymbol::parse(&name).is_some_and(|it| matches!(it.part, Part::Class)) {
            classes.push((index, name));
        }
    }
    if classes.is_empty() {
        return Ok(taken);
    }
    for header in sections.iter().filter(|it| it.sh_type(LE) == elf::SHT_RELA) {
        let section = sections.section(header.info_link(LE))?;
        let (flags, name) = (section.sh_flags(LE), sections.section_name(LE, section)?);
        if !flags.contains(elf::SHF_ALLOC) || name.starts_with(b"objc_") {
            continue;
        }
        for relocation in header.rela(LE, data)?.map_or(&[][..], |(all, _)| all) {
            let symbol = SymbolIndex(relocation.r_sym(LE, false) as usize);
            let Ok(class) = classes.binary_search_by_key(&symbol.0, |it| it.0.0) else { continue };
            let (kind, offset) = (relocation.r_type(LE, false), relocation.r_offset.get(LE));
            let place = Some(header.info_link(LE));
            let reach = if TABLE_KINDS.contains(&kind) {
                Reach::Table
            } else if flags.contains(elf::SHF_TLS) {
                Reach::OddWord
            } else if !WORD_KINDS.contains(&kind) || !flags.contains(elf::SHF_WRITE) {
                Reach::Fixed
            } else if offset % 8 != 0 {
                Reach::OddWord
            } else if name.starts_with(b"__DATA,__objc_stringobj") {
                Reach::Literal
            } else if variables.iter().any(|it| it.0 == place && it.1.contains(&offset)) {
                Reach::Word
            } else {
                continue;
            };
            taken.push((classes[class].1.to_string(), reach));
        }
    }
    Ok(taken)
}

/// Whether a shared library has bound its own uses of a class's symbol, as under `-Bsymbolic`. Its
/// class list always has one, so otherwise there is a dynamic relocation.
pub fn is_bound_inside(library: &Path, name: &str) -> Option<bool> {
    let data = &ReadCache::new(File::open(library).ok()?);
    let sections = FileHeader64::<LE>::parse(data).ok()?.sections(LE, data).ok()?;
    let symbols = sections.symbols(LE, data, elf::SHT_DYNSYM).ok()?;
    let (index, _) =
        symbols.enumerate().find(|(_, it)| symbols.symbol_name(LE, it) == Ok(name.as_bytes()))?;
    let tables = sections.iter().filter_map(|section| section.rela(LE, data).ok()?);
    let mut relocations = tables.filter(|it| it.1 == symbols.section()).flat_map(|it| it.0);
    Some(!relocations.any(|it| it.r_sym(LE, false) as usize == index.0))
}
