//! The global symbols of an object or a shared library.

use object::elf::{DT_NEEDED, ET_DYN, FileHeader64, SHF_WRITE, SHT_DYNSYM, SHT_SYMTAB};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian, ReadRef};

use super::bitcode;
use super::class_address::{self, Reach};
use super::definitions::{self, Evidence};

#[derive(Default)]
pub struct Symbols {
    pub is_shared: bool,
    pub is_bitcode: bool,
    pub defined: Vec<String>,
    pub wanted: Vec<String>,
    /// These take no member from an archive.
    pub weakly_wanted: Vec<String>,
    /// The symbols of classes whose addresses it takes.
    pub addressed: Vec<(String, Reach)>,
    pub needed_libraries: Vec<String>,
    pub has_class_or_category: bool,
}

impl Symbols {
    pub fn read<'data>(data: impl ReadRef<'data>) -> Option<Symbols> {
        let (mut symbols, mut evidence) = (Symbols::default(), Evidence::default());
        if data.read_bytes_at(0, 4).ok()? == bitcode::MAGIC {
            symbols.is_bitcode = true;
            for symbol in bitcode::symbols(data.read_bytes_at(0, data.len().ok()?).ok()?)? {
                evidence.note(symbol.name, symbol.is_undefined);
                if symbol.is_global {
                    symbols.add(symbol.name, symbol.is_undefined, symbol.is_weak);
                }
            }
        } else {
            symbols.add_elf(data, &mut evidence).ok()?;
        }
        symbols.has_class_or_category = evidence.shows_class_or_category();
        Some(symbols)
    }

    fn add(&mut self, name: &[u8], is_undefined: bool, is_weak: bool) {
        let list = match (is_undefined, is_weak) {
            (false, _) => &mut self.defined,
            (true, false) => &mut self.wanted,
            (true, true) => &mut self.weakly_wanted,
        };
        list.push(String::from_utf8_lossy(name).into());
    }

    fn add_elf<'data>(
        &mut self,
        data: impl ReadRef<'data>,
        evidence: &mut Evidence,
    ) -> object::Result<()> {
        let header = FileHeader64::<LittleEndian>::parse(data)?;
        let endian = header.endian()?;
        let sections = header.sections(endian, data)?;
        self.is_shared = header.e_type(endian) == ET_DYN;

        let kind = if self.is_shared { SHT_DYNSYM } else { SHT_SYMTAB };
        let table = sections.symbols(endian, data, kind)?;
        for symbol in table.iter() {
            let (name, is_undefined) =
                (table.symbol_name(endian, symbol)?, symbol.is_undefined(endian));
            evidence.note(name, is_undefined);
            if !symbol.is_local() {
                self.add(name, is_undefined, symbol.is_weak());
            }
        }
        // A file may have a section for each function, and few are writable.
        evidence.has_definition |= sections.iter().any(|section| {
            section.sh_flags(endian).contains(SHF_WRITE)
                && section.sh_size(endian) > 0
                && sections
                    .section_name(endian, section)
                    .is_ok_and(|name| definitions::LISTS.contains(&name))
        });

        if !self.is_shared
            && self.wanted.iter().chain(&self.weakly_wanted).any(|it| it.starts_with("OBJC_"))
        {
            self.addressed = class_address::taken_by(data, &sections, &table)?;
        }

        let dynamic = sections.dynamic_table(endian, data)?;
        for entry in dynamic.iter().filter(|entry| entry.tag == DT_NEEDED) {
            self.needed_libraries.push(String::from_utf8_lossy(dynamic.string(entry)?).into());
        }
        Ok(())
    }
}
