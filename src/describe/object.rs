//! Describes an object without sending it a message.
//!
//! What is passed as an object may be dangling, or no object at all. So its first word is believed
//! only if that is a registered class.

use std::fmt::{self, Write};

use super::draft::Draft;
use super::escape::Escaped;
use super::strings::{self, StringLayout};
use crate::abi::{Class, TAG_MASK};
use crate::model::registry;
use crate::sys::peek::{self, number};

/// How many bytes or UTF-16 units of a string are shown.
pub const MAX_STRING: usize = 64;

pub fn write_object(out: &mut Draft, address: usize) -> fmt::Result {
    if address == 0 {
        return out.write_str("nil");
    }
    if address & TAG_MASK != 0 {
        return match strings::unpack(address) {
            Some(text) => out.write_char('@').and_then(|()| quote(out, &text, false)),
            None => write!(out, "{address:#x}"),
        };
    }
    let write_name = |class: Class| write!(out, "{}", Escaped(class.name.bytes()));
    if let Some(written) = registry::inspect_at(address, write_name) {
        return written;
    }

    let mut buffer = [0; StringLayout::EXTENT];
    let fields = peek::read(address, &mut buffer);
    let Some(isa) = fields.first_chunk().copied().map(usize::from_ne_bytes) else {
        return write!(out, "{address:#x}");
    };
    match registry::inspect_at(isa, |class| write_instance(out, address, class, fields)) {
        Some(written) => written,
        None => write!(out, "{address:#x}"),
    }
}

fn write_instance(out: &mut Draft, address: usize, class: Class, fields: &[u8]) -> fmt::Result {
    if let Some(layout) = strings::layout(class, fields)
        && let Some(written) = write_string(out, layout, fields)
    {
        return written;
    }
    write!(out, "<{} {address:#x}>", Escaped(class.name.bytes()))
}

/// Gives nothing if the characters cannot be read, as before the string is initialized.
fn write_string(out: &mut Draft, layout: StringLayout, fields: &[u8]) -> Option<fmt::Result> {
    let field = |offset: usize, size| Some(number(fields.get(offset..offset + size)?) as usize);
    let (start, length) = (field(layout.characters_at, 8)?, field(layout.length_at, 4)?);
    let is_utf16 = field(layout.flags_at, 4)? & layout.utf16.0 == layout.utf16.1;
    let mut buffer = [0; 2 * MAX_STRING];
    let size = length.min(MAX_STRING) << usize::from(is_utf16);
    let text = Some(peek::read(start, &mut buffer[..size]));
    let text = text.filter(|text| start != 0 && text.len() == size)?;
    out.add("@");
    if !is_utf16 {
        return Some(quote(out, text, length > MAX_STRING));
    }
    let (mut utf8, mut end) = ([0; 3 * MAX_STRING], 0);
    for character in char::decode_utf16(text.chunks(2).map(|unit| number(unit) as u16)) {
        end += character.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut utf8[end..]).len();
    }
    Some(quote(out, &utf8[..end], length > MAX_STRING))
}

pub fn quote(out: &mut Draft, text: &[u8], is_cut: bool) -> fmt::Result {
    write!(out, "\"{}\"{}", Escaped(text), if is_cut { "..." } else { "" })
}
