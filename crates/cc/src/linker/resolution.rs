//! Which symbols the image will want, and which input supplies each. It follows the real linker in
//! taking members from archives, so that a member which stays out brings nothing in.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::class_address::Reach;
use super::class_symbol::{ClassSymbol, marks_of};
use super::input::{Contents, Input};
use super::symbols::Symbols;

#[derive(Clone, Copy)]
pub struct Definition<'link> {
    pub input: &'link Input,
    /// The member's key, if the input is an archive.
    pub member: Option<u64>,
}

pub struct Resolution<'link> {
    pub definitions: HashMap<&'link str, Definition<'link>>,
    /// In order, so that the same inputs give the same image.
    pub wanted: BTreeSet<String>,
    /// Those of `wanted` that some input cannot do without.
    pub required: HashSet<String>,
    /// The symbols of classes whose addresses some input takes.
    pub addressed: BTreeSet<(String, Reach)>,
    pub has_bitcode: bool,
}

impl<'link> Resolution<'link> {
    pub fn of(inputs: &'link [Input]) -> Resolution<'link> {
        let mut resolution = Resolution {
            definitions: definitions(inputs),
            wanted: BTreeSet::new(),
            required: HashSet::new(),
            addressed: BTreeSet::new(),
            has_bitcode: false,
        };
        let mut pending = Vec::new();
        for input in inputs {
            match &input.contents {
                Contents::Object(symbols) => {
                    pending.extend(resolution.want(symbols));
                }
                Contents::Library(symbols) => pending.extend_from_slice(&symbols.wanted),
                Contents::Archive(_) => {}
            }
        }

        let mut taken = HashSet::new();
        while let Some(name) = pending.pop() {
            if let Some(Definition { input, member: Some(key) }) = resolution.supplier(&name)
                && let Contents::Archive(archive) = &input.contents
                && taken.insert((&input.path, key))
                && let Some(symbols) = archive.member(key)
            {
                pending.extend(resolution.want(&symbols));
            }
        }
        resolution
    }

    /// The symbol by which an input of another ABI marks this class, and where it is.
    pub fn mark(&self, class: &str) -> Option<(String, Definition<'link>)> {
        marks_of(class).into_iter().find_map(|mark| {
            let definition = *self.definitions.get(mark.as_str())?;
            (!definition.input.is_runtime()).then_some((mark, definition))
        })
    }

    /// The runtime's own symbols for classes are only stand-ins.
    pub fn is_defined_outside_runtime(&self, name: &str) -> bool {
        self.definitions.get(name).is_some_and(|definition| !definition.input.is_runtime())
    }

    /// Only a file of Objective-C makes the runtime look at an image.
    pub fn loads_image(&self) -> bool {
        self.wanted.contains("__objrt_load_image")
    }

    fn supplier(&self, name: &str) -> Option<Definition<'link>> {
        let marked = ClassSymbol::parse(name)
            .filter(|_| !self.is_defined_outside_runtime(name))
            .and_then(|symbol| self.mark(symbol.class));
        marked.map(|(_, definition)| definition).or_else(|| self.definitions.get(name).copied())
    }

    /// Returns the names that may take a member from an archive.
    fn want(&mut self, symbols: &Symbols) -> Vec<String> {
        let (strong, weak) = (&symbols.wanted, &symbols.weakly_wanted);
        self.has_bitcode |= symbols.is_bitcode;
        self.addressed.extend(symbols.addressed.iter().cloned());
        self.wanted.extend(strong.iter().chain(weak).cloned());
        self.required.extend(strong.iter().cloned());
        strong.to_vec()
    }
}

/// An object's definition wins wherever it stands. Of the libraries the first wins, but the runtime
/// comes last, since its classes give way to Base's.
fn definitions(inputs: &[Input]) -> HashMap<&str, Definition<'_>> {
    let mut inputs = Vec::from_iter(inputs);
    inputs
        .sort_by_key(|input| (input.is_runtime(), !matches!(input.contents, Contents::Object(_))));
    let mut definitions = HashMap::new();
    for input in inputs {
        let mut define = |name, member| {
            definitions.entry(String::as_str(name)).or_insert(Definition { input, member });
        };
        match &input.contents {
            Contents::Object(symbols) | Contents::Library(symbols) => {
                symbols.defined.iter().for_each(|name| define(name, None));
            }
            Contents::Archive(archive) => {
                archive.index.iter().for_each(|(name, key)| define(name, Some(*key)));
            }
        }
    }
    definitions
}
