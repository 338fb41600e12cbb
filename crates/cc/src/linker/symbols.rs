//! The global symbols of an object or a shared library.

use object::elf::{DT_NEEDED, ET_DYN, FileHeader64, SHT_DYNSYM, SHT_SYMTAB};
use object::read::elf::{FileHeader, Sym};
use object::{LittleEndian, ReadRef};

use super::bitcode;
use super::class_address::{self, Reach};

#[derive(Default)]
pub struct Symbols {
    pub is_shared: bool,
    pub defined: Vec<String>,
    pub wanted: Vec<String>,
    /// These take no member from an archive.
    pub weakly_wanted: Vec<String>,
    /// The symbols of classes whose addresses it takes.
    pub addressed: Vec<(String, Reach)>,
    pub needed_libraries: Vec<String>,
}

impl Symbols {
    pub fn read<'data>(data: impl ReadRef<'data>) -> Option<Symbols> {
        let mut symbols = Symbols::default();
        if data.read_bytes_at(0, 4).ok()? == bitcode::MAGIC {
            for symbol in bitcode::symbols(data.read_bytes_at(0, data.len().ok()?).ok()?)? {
                symbols.add(symbol.name, symbol.is_undefined, symbol.is_weak);
            }
        } else {
            symbols.add_elf(data).ok()?;
        }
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

    fn add_elf<'data>(&mut self, data: impl ReadRef<'data>) -> object::Result<()> {
        let header = FileHeader64::<LittleEndian>::parse(data)?;
        let endian = header.endian()?;
        let sections = header.sections(endian, data)?;
        self.is_shared = header.e_type(endian) == ET_DYN;

        let kind = if self.is_shared { SHT_DYNSYM } else { SHT_SYMTAB };
        let table = sections.symbols(endian, data, kind)?;
        for symbol in table.iter().filter(|symbol| !symbol.is_local()) {
            self.add(
                table.symbol_name(endian, symbol)?,
                symbol.is_undefined(endian),
                symbol.is_weak(),
            );
        }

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
