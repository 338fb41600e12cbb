//! Stand-ins: the symbols by which code of this ABI links to a class of another, or to its ivars.
//! `objrt-cc` makes them, and each holds only a name.
//!
//! Code may take the address of any class's symbol, and expect the class. So where a symbol is not
//! the class that it means, each word that was relocated to it is given that class. Besides a
//! stand-in, that is a built-in class whose name another has taken, and the record of a future class.

use std::cell::Cell;
use std::ptr;

use super::class;
use super::records::{Definition, Form, IvarStandIn, Sections};
use crate::abi::ClassFlags;
use crate::loader::relocations::{LoadedImage, Word};
use crate::loader::{Abi, symbols};
use crate::sys::{HASHER, Map, fatal, report};

// The offsets of the built-in root classes' `isa`. They are weak, so that a program which defines the
// class gets its own.
std::arch::global_asm!(
    ".pushsection .rodata",
    ".p2align 3",
    ".irp class, NSObject, NSProxy",
    r#".weak "OBJC_IVAR_$_\class\().isa""#,
    r#".type "OBJC_IVAR_$_\class\().isa", STT_OBJECT"#,
    r#".size "OBJC_IVAR_$_\class\().isa", 8"#,
    r#""OBJC_IVAR_$_\class\().isa": .quad 0"#,
    ".endr",
    ".popsection",
);

const PREFIXES: [&str; 2] = ["OBJC_CLASS_$_", "OBJC_METACLASS_$_"];

/// A word that was relocated to a symbol.
pub struct Address {
    word: Word,
    symbol: &'static Definition,
    /// What the word holds, unless something else has written to it.
    value: usize,
}

/// A library's class loses its symbols to the built-in class of its name, if the runtime comes first
/// in the link order. This gives the library its own back.
pub fn restore_own_symbols(sections: &Sections, image: LoadedImage) {
    for listed in sections.classes.as_slice().iter().filter_map(Cell::get) {
        let Form::Class(winner) = listed.form() else { continue };
        if Abi::of(winner) == Some(Abi::Apple) {
            continue;
        }
        for symbol in PREFIXES.map(|prefix| format!("{prefix}{winner}")) {
            let Some(own) = symbols::defined_beside(sections, &symbol) else { continue };
            for (word, name) in image.words_bound_to_symbols() {
                if name.is(&symbol) {
                    // SAFETY: it is the image's own definition of that symbol.
                    unsafe { replace(word, own.as_ptr().expose_provenance()) };
                }
            }
        }
    }
}

/// # Safety
/// The word must hold a class's symbol, which means what is at `address`.
unsafe fn replace(word: Word, address: usize) {
    // SAFETY: code that reads the word expects that class.
    if let Err(error) = unsafe { word.set(address) } {
        report(format_args!("the symbol of a class cannot be given its address: {error}"));
    }
}

/// Whether the symbol is known to be the very class that it means.
fn is_the_class(definition: &'static Definition) -> bool {
    class::meant(definition).is_some_and(|it| it.as_ptr().addr() == definition.address())
}

/// The image's words that may have to be given another address. None of its code has run.
pub fn addresses(sections: &Sections, image: LoadedImage) -> Vec<Address> {
    let at = |word: Word, symbol| Address { word, symbol, value: word.get() };
    let mut found = Vec::new();
    for (word, name) in image.words_bound_to_symbols() {
        if PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            // SAFETY: the word is null, or leads where such a symbol does.
            let symbol = unsafe { ptr::with_exposed_provenance::<Definition>(word.get()).as_ref() };
            found.extend(symbol.filter(|&it| !is_the_class(it)).map(|it| at(word, it)));
        }
    }
    // A relocation to one of the image's own symbols has no name. `objrt-cc` gives each stand-in a
    // reference, so that it is found here.
    let references = sections.class_references.as_slice().iter().filter_map(|it| it.definition());
    let listed = sections.classes.as_slice().iter().filter_map(Cell::get);
    let listed = listed.flat_map(|class| [Some(class), class.isa()]).flatten();
    let mut hidden = Map::with_hasher(HASHER);
    for symbol in references.chain(listed).filter(|&it| !is_the_class(it)) {
        // In a static link, the runtime's own words lead to the built-in classes too.
        if !matches!(symbol.form(), Form::Class(class) if class.is(ClassFlags::BUILT_IN)) {
            hidden.insert(symbol.address(), symbol);
        }
    }
    if let Some((&first, &last)) = hidden.keys().min().zip(hidden.keys().max()) {
        image.each_relative_word(|word| {
            if (first..=last).contains(&word.get()) {
                found.extend(hidden.get(&word.get()).map(|symbol| at(word, symbol)));
            }
        });
    }
    found
}

/// Gives false if the class is not ready. Until then, a weakly imported one is null.
pub fn bind_address(it: &mut Address) -> bool {
    if it.word.get() != it.value {
        return true;
    }
    let class = class::linked(it.symbol);
    let value = class.map_or(0, |class| class.as_ptr().expose_provenance());
    if value != it.value && (class.is_some() || it.symbol.is_weak_stand_in()) {
        // SAFETY: the symbol means this class, or the code allows for none.
        unsafe { replace(it.word, value) };
        it.value = value;
    }
    class.is_some()
}

/// Gives false if the ivar's class is not ready.
pub fn bind_ivar(it: &IvarStandIn, class: &'static Definition) -> bool {
    let Some(class) = class::linked(class) else { return false };
    let Some(ivar) = class.find_ivar(it.name) else {
        fatal(format_args!("class {class} lacks the ivar {}, which compiled code uses", it.name));
    };
    it.offset.set(ivar.offset);
    true
}
