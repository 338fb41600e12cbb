//! Writes stand-ins as an ELF object. The runtime reads these forms from programs that were linked
//! long before, so they never change.
//!
//! | symbol | words |
//! |---|---|
//! | metaclass | 2, and then the class |
//! | class | 1, or 3 if it is imported weakly, and then the name's own bytes |
//! | ivar, in `objrt_ivars` | room for the offset, the class, the address of the ivar's name |
//! | in `objc_classrefs` | the class and the metaclass, so that the runtime learns their addresses |
//! | catch type | two words into `objc_ehtype_vtable`, the address of the name, the class |

use anyhow::Result;
use object::elf::{self, ELFOSABI_GNU, SHF_ALLOC, SHF_GNU_RETAIN, SHF_WRITE, SHT_PROGBITS};
use object::write::{
    Object, Relocation, SectionId, StandardSection, Symbol, SymbolId, SymbolSection,
};
use object::{
    Architecture, BinaryFormat, Endianness, FileFlags, RelocationEncoding, RelocationFlags,
    RelocationKind, SectionFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope,
};

use super::class_symbol::{CATCH_TYPE, CLASS, IVAR, METACLASS};
use super::stand_ins::StandIns;

const WORD: u64 = 8;
const CLASS_TAG: u64 = 1;
const METACLASS_TAG: u64 = 2;
const WEAK_CLASS_TAG: u64 = 3;

/// A symbol, and an offset from it.
type Address = (SymbolId, u64);

pub fn write(stand_ins: &StandIns, cpu: &str) -> Result<Vec<u8>> {
    let architecture = if cpu == "aarch64" { Architecture::Aarch64 } else { Architecture::X86_64 };
    let mut object = Object::new(BinaryFormat::Elf, architecture, Endianness::Little);
    // GNU ld honours a section's flag for being kept only under this OS ABI.
    object.flags =
        FileFlags::Elf { os_abi: ELFOSABI_GNU, abi_version: 0, e_flags: Default::default() };
    object.add_file_symbol(b"objrt-stand-ins".into());
    // Without this section, the image would get an executable stack.
    object.add_section(Vec::new(), b".note.GNU-stack".into(), SectionKind::Other);
    // An image keeps a mark for protected branches only if all its objects have it. With no code,
    // this one is fit for each: BTI, PAC and GCS, or IBT and SHSTK.
    match architecture {
        Architecture::Aarch64 => {
            object.add_elf_gnu_property_u32(elf::GNU_PROPERTY_AARCH64_FEATURE_1_AND, 0b111)
        }
        _ => object.add_elf_gnu_property_u32(elf::GNU_PROPERTY_X86_FEATURE_1_AND, 0b11),
    }
    let constants = object.section_id(StandardSection::ReadOnlyData);
    // The runtime knows a stand-in by its address, so that must not also be the end of other data.
    object.append_section_data(constants, &[0; WORD as usize], WORD);
    let mut writer = Writer { object, constants };

    let references = writer.object.add_section(vec![], b"objc_classrefs".into(), SectionKind::Data);
    writer.object.section_mut(references).flags = SectionFlags::Elf {
        sh_type: SHT_PROGBITS,
        sh_flags: SHF_ALLOC | SHF_WRITE | SHF_GNU_RETAIN,
    };
    for (class, &is_required) in &stand_ins.classes {
        writer.class(class, if is_required { CLASS_TAG } else { WEAK_CLASS_TAG });
        let words = [CLASS, METACLASS].map(|it| Some((writer.symbol(format!("{it}{class}")), 0)));
        let start = writer.object.append_section_data(references, &[0; 2 * WORD as usize], WORD);
        writer.relocate(references, start, &words)?;
    }
    for class in &stand_ins.catch_types {
        writer.catch_type(class)?;
    }
    if !stand_ins.ivars.is_empty() {
        let section = writer.object.add_section(vec![], b"objrt_ivars".into(), SectionKind::Data);
        for (class, ivar) in &stand_ins.ivars {
            writer.ivar(section, class, ivar)?;
        }
    }
    Ok(writer.object.write()?)
}

struct Writer {
    object: Object<'static>,
    constants: SectionId,
}

impl Writer {
    fn class(&mut self, class: &str, tag: u64) {
        self.define(format!("{METACLASS}{class}"), self.constants, &METACLASS_TAG.to_le_bytes());
        let bytes = [&tag.to_le_bytes(), class.as_bytes(), b"\0"].concat();
        self.define(format!("{CLASS}{class}"), self.constants, &bytes);
    }

    fn catch_type(&mut self, class: &str) -> Result<()> {
        let section = self.object.section_id(StandardSection::ReadOnlyDataWithRel);
        let vtable = (self.symbol("objc_ehtype_vtable".into()), 2 * WORD);
        let words = [Some(vtable), Some(self.string(class)), Some(self.class_address(class))];
        self.define_pointers(format!("{CATCH_TYPE}{class}"), section, &words)
    }

    fn ivar(&mut self, section: SectionId, class: &str, ivar: &str) -> Result<()> {
        let words = [None, Some(self.class_address(class)), Some(self.string(ivar))];
        self.define_pointers(format!("{IVAR}{class}.{ivar}"), section, &words)
    }

    fn class_address(&mut self, class: &str) -> Address {
        (self.symbol(format!("{CLASS}{class}")), 0)
    }

    fn string(&mut self, text: &str) -> Address {
        let bytes = [text.as_bytes(), b"\0"].concat();
        let offset = self.object.append_section_data(self.constants, &bytes, 1);
        (self.object.section_symbol(self.constants), offset)
    }

    /// A new symbol is undefined.
    fn symbol(&mut self, name: String) -> SymbolId {
        self.object.symbol_id(name.as_bytes()).unwrap_or_else(|| {
            self.object.add_symbol(Symbol {
                name: name.into(),
                value: 0,
                size: 0,
                kind: SymbolKind::Data,
                scope: SymbolScope::Dynamic,
                weak: false,
                section: SymbolSection::Undefined,
                flags: SymbolFlags::None,
            })
        })
    }

    /// Each image has its own stand-ins, so they are hidden. Returns the offset in the section.
    fn define(&mut self, name: String, section: SectionId, bytes: &[u8]) -> u64 {
        let id = self.symbol(name);
        let symbol = self.object.symbol_mut(id);
        (symbol.scope, symbol.weak) = (SymbolScope::Linkage, true);
        self.object.add_symbol_data(id, section, bytes, WORD)
    }

    fn define_pointers(
        &mut self,
        name: String,
        section: SectionId,
        words: &[Option<Address>],
    ) -> Result<()> {
        let start = self.define(name, section, &vec![0; words.len() * WORD as usize]);
        self.relocate(section, start, words)
    }

    fn relocate(
        &mut self,
        section: SectionId,
        start: u64,
        words: &[Option<Address>],
    ) -> Result<()> {
        let flags = RelocationFlags::Generic {
            kind: RelocationKind::Absolute,
            encoding: RelocationEncoding::Generic,
            size: 64,
        };
        for (offset, word) in (start..).step_by(WORD as usize).zip(words) {
            if let &Some((symbol, addend)) = word {
                let relocation = Relocation { offset, symbol, addend: addend as i64, flags };
                self.object.add_relocation(section, relocation)?;
            }
        }
        Ok(())
    }
}
