//! Where GCC's and clang's string literals, the built-in strings and GNUstep Base's, keep their characters.

use smallvec::SmallVec;

use crate::abi::{Class, TINY_TAG, tiny_character, tiny_length};
use crate::sys::peek::number;

/// The offsets of three fields of a string object.
#[derive(Clone, Copy)]
pub struct StringLayout {
    /// A pointer to bytes, or to UTF-16 units.
    pub characters_at: usize,
    /// 32 bits, which count those.
    pub length_at: usize,
    /// 32 bits, which tell which of the two they are.
    pub flags_at: usize,
    /// A mask for those bits, and what it leaves of them for UTF-16.
    pub utf16: (usize, usize),
}

const NEVER: (usize, usize) = (0, 1);

impl StringLayout {
    /// Every field is within this many bytes of the object's start.
    pub const EXTENT: usize = 32;
}

pub const GCC_LITERAL: StringLayout =
    StringLayout { characters_at: 8, length_at: 16, flags_at: 16, utf16: NEVER };

pub const CLANG_LITERAL: StringLayout =
    StringLayout { characters_at: 24, length_at: 12, flags_at: 8, utf16: (3, 2) };

pub const BUILT_IN_STRING: StringLayout =
    StringLayout { characters_at: 16, length_at: 24, flags_at: 24, utf16: NEVER };

pub const BASE_STRING: StringLayout =
    StringLayout { characters_at: 8, length_at: 16, flags_at: 20, utf16: (1, 1) };

/// With `-fno-constant-cfstrings`, clang gives the same class a literal in GCC's layout. Clang's own
/// starts with an encoding of 0 or 2, where that has an address. Base sets bit 16 as it stores the hash.
fn clang_literal(fields: &[u8]) -> StringLayout {
    let has_address = fields.get(8..12).is_some_and(|word| number(word) & !(1 << 16) > 0xff);
    if has_address { GCC_LITERAL } else { CLANG_LITERAL }
}

/// Nothing for a class whose instances are not strings that can be read with no message.
pub fn layout(class: Class, fields: &[u8]) -> Option<StringLayout> {
    class.ancestry().find_map(|class| match (class.name.bytes(), class.instance_size()) {
        (b"NSConstantString" | b"NXConstantString" | b"ObjrtStringLiteral", 24) => {
            Some(GCC_LITERAL)
        }
        (b"NSConstantString", 32) => Some(clang_literal(fields)),
        (b"ObjrtString", 32) => Some(BUILT_IN_STRING),
        (b"GSString" | b"GSMutableString", 24..) => Some(BASE_STRING),
        _ => None,
    })
}

/// The characters of one of clang's literals of up to eight, which it packs into the pointer.
pub fn unpack(value: usize) -> Option<SmallVec<[u8; 8]>> {
    let (length, character) = (tiny_length(value)?, |at| tiny_character(value, at));
    // A small integer that is passed as an object may have the tag by chance.
    let is_plausible = value == TINY_TAG || (1..=8).contains(&length) && character(0) != 0;
    is_plausible.then(|| (0..length).map(character).collect())
}
