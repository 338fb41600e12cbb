//! Reads the layouts that clang would emit, from LLVM's text form.

use std::collections::HashMap;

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
