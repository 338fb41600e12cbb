//! Reads what clang would emit, from LLVM's text form.

use std::collections::{HashMap, HashSet};

const CLASS: &str = "@\"OBJC_CLASS_$_";
const CONTENTS: &str = "@\"_OBJC_CLASS_RO_$_";

/// Whether a class's ivars start before the end of those of a superclass in the same file.
pub fn has_overlap(text: &str) -> bool {
    let extents: HashMap<_, _> = text.lines().filter_map(extent).collect();
    text.lines().filter_map(superclass).any(|(class, superclass)| {
        match (extents.get(class), extents.get(superclass)) {
            (Some((start, _)), Some((_, end))) => start < end,
            _ => false,
        }
    })
}

/// Whether both have the same aliases, and run C++ initializers in the same order.
pub fn have_same_outline(one: &str, other: &str) -> bool {
    aliases(one) == aliases(other) && initializers(one) == initializers(other)
}

fn aliases(text: &str) -> HashSet<&str> {
    let globals = text.lines().filter_map(|line| line.strip_prefix('@')?.split_once(" ="));
    let is_alias = |value: &str| {
        let mut words = value.split(' ').take_while(|word| !word.contains('"'));
        words.any(|word| word == "alias" || word == "ifunc")
    };
    globals.filter(|(_, value)| is_alias(value)).map(|(name, _)| name).collect()
}

/// Each is known by the symbols that it uses, less the numbers that clang gives in passing. Those in a
/// comdat are for templates and inline variables, which any file may run first.
fn initializers(text: &str) -> Vec<Vec<&str>> {
    let functions = text.split("\ndefine internal void @__cxx_global_var_init").skip(1);
    let parts = functions.filter_map(|it| it.split_once("\n}")?.0.split_once('\n'));
    let ends_name = |it: char| !it.is_alphanumeric() && it != '_';
    let ordered = parts.filter(|(head, _)| !head.contains(" comdat"));
    ordered
        .map(|(_, body)| {
            body.split('@').skip(1).filter_map(|it| it.split(ends_name).next()).collect()
        })
        .collect()
}

/// The rest of a global's name, and the fields of its initial value.
fn definition<'a>(line: &'a str, stem: &str) -> Option<(&'a str, impl Iterator<Item = &'a str>)> {
    let (name, rest) = line.strip_prefix(stem)?.split_once('"')?;
    Some((name, rest.split_once('{')?.1.split(',')))
}

fn superclass(line: &str) -> Option<(&str, &str)> {
    let (class, mut fields) = definition(line, CLASS)?;
    Some((class, fields.nth(1)?.split_once(CLASS)?.1.strip_suffix('"')?))
}

/// A class's name, with the start and the end of its own ivars.
fn extent(line: &str) -> Option<(&str, (u32, u32))> {
    let (class, fields) = definition(line, CONTENTS)?;
    let mut numbers = fields.skip(1).map_while(|it| it.strip_prefix(" i32 ")?.parse().ok());
    Some((class, (numbers.next()?, numbers.next()?)))
}
