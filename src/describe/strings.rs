//! Where GCC's and clang's string literals, and GNUstep Base's strings, keep their characters.

use smallvec::SmallVec;

use crate::abi::{Class, TAG_MASK, TINY_TAG, tiny_character};

/// The offsets of three fields of a string object.
#[derive(Clone, Copy)]
pub struct StringLayout {
    /// A pointer to bytes, or to UTF-16 units.
    pub characters_at: usize,
    /// 32 bits, which count those.
    pub length_at: usize,
    /// 32 bits, from which `is_utf16` tells which of the two they are.
    pub flags_at: usize,
    pub is_utf16: fn(u32) -> bool,
}

impl StringLayout {
    /// Every field is within this many bytes of the object's start.
    pub const EXTENT: usize = 32;
}

const GCC_LITERAL: StringLayout =
    StringLayout { characters_at: 8, length_at: 16, flags_at: 16, is_utf16: |_| false };

const CLANG_LITERAL: StringLayout =
    StringLayout { characters_at: 24, length_at: 12, flags_at: 8, is_utf16: |it| it & 3 == 2 };

const BASE_STRING: StringLayout =
    StringLayout { characters_at: 8, length_at: 16, flags_at: 20, is_utf16: |it| it & 1 != 0 };

/// Nothing for a class whose instances are not strings that can be read with no message.
pub fn layout(class: Class) -> Option<StringLayout> {
    class.ancestry().find_map(|class| match (class.name.bytes(), class.instance_size()) {
        (b"NSConstantString" | b"NXConstantString", 24) => Some(GCC_LITERAL),
        (b"NSConstantString", 32) => Some(CLANG_LITERAL),
        (b"GSString" | b"GSMutableString", 24..) => Some(BASE_STRING),
        _ => None,
    })
}

/// The characters of one of clang's literals of up to eight, which it packs into the pointer.
pub fn unpack(value: usize) -> Option<SmallVec<[u8; 8]>> {
    let (length, character) = (value >> 3 & 0x1f, |at| tiny_character(value, at));
    // A small integer that is passed as an object may have the tag by chance.
    let is_plausible = value == TINY_TAG || (1..=8).contains(&length) && character(0) != 0;
    (value & TAG_MASK == TINY_TAG && is_plausible).then(|| (0..length).map(character).collect())
}
