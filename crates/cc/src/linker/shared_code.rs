//! Tells whether a shared library of the link was already given a member of an archive.
//!
//! CMake names a shared library's static libraries again for each program that uses it. Forcing
//! their members in there too would define each class twice, and run each `+load` twice.

use std::collections::HashSet;
use std::fs;

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSymbol};

use super::bitcode;
use super::input::{Contents, Input};

/// A category has no symbol, but its methods have local ones.
const STEMS: [&[u8]; 3] = [b"-[", b"+[", b"OBJC_CLASS_$_"];

pub struct SharedCode(HashSet<Vec<u8>>);

impl SharedCode {
    pub fn of(inputs: &[Input]) -> SharedCode {
        let mut names = HashSet::new();
        for input in inputs {
            if matches!(&input.contents, Contents::Library(it) if it.has_class_or_category) {
                names.extend(classes_and_methods(&fs::read(&input.path).unwrap_or_default()));
            }
        }
        SharedCode(names)
    }

    pub fn includes(&self, member: &[u8]) -> bool {
        classes_and_methods(member).iter().any(|name| self.0.contains(name))
    }
}

fn classes_and_methods(data: &[u8]) -> Vec<Vec<u8>> {
    let mut names = Vec::new();
    if let Ok(file) = ElfFile64::<LittleEndian>::parse(data) {
        let defined = file.symbols().chain(file.dynamic_symbols()).filter(|it| !it.is_undefined());
        names.extend(defined.flat_map(|symbol| symbol.name_bytes()));
    } else if let Some(symbols) = bitcode::symbols(data) {
        names.extend(symbols.into_iter().filter(|it| !it.is_undefined).map(|it| it.name));
    }
    names.retain(|name| STEMS.iter().any(|stem| name.starts_with(stem)));
    names.into_iter().map(Vec::from).collect()
}
