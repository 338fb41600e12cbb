//! Describes an object without sending it a message.
//!
//! What is passed as an object may be dangling, or no object at all. So its first word is believed
//! only if that is a registered class.

use std::fmt::{self, Write};

use super::escape::Escaped;
use super::memo::Draft;
use crate::abi::TAG_MASK;
use crate::foundation::{self, StringLayout};
use crate::sys::peek::{self, number};

/// How many bytes or UTF-16 units of a string are shown.
pub const MAX_STRING: usize = 64;

pub fn write_object(Draft { text: out, memo }: &mut Draft, address: usize) -> fmt::Result {
    if address == 0 {
        return out.write_str("nil");
    }
    if address & TAG_MASK != 0 {
        return match foundation::current().values.tagged_string(address) {
            Some(text) => out.write_char('@').and_then(|()| quote(out, &text, false)),
            None => write!(out, "{address:#x}"),
        };
    }
    if let Some(class) = memo.class(address) {
        return out.write_str(&class.name);
    }

    let mut buffer = [0; StringLayout::EXTENT];
    let fields = peek::read(address, &mut buffer);
    let Some(isa) = fields.first_chunk().copied().map(usize::from_ne_bytes) else {
        return write!(out, "{address:#x}");
    };
    if memo.class(isa).is_none() {
        memo.seek_class([isa, address]);
    }
    match (memo.class(address), memo.class(isa)) {
        (Some(class), _) => out.write_str(&class.name),
        (_, Some(class)) => class
            .string_layout
            .and_then(|layout| write_string(out, layout, fields))
            .unwrap_or_else(|| write!(out, "<{} {address:#x}>", class.name)),
        _ => write!(out, "{address:#x}"),
    }
}

/// Gives nothing if the characters cannot be read, as before the string is initialized.
fn write_string(out: &mut String, layout: StringLayout, fields: &[u8]) -> Option<fmt::Result> {
    let field = |offset: usize, size| Some(number(fields.get(offset..offset + size)?) as usize);
    let (start, length) = (field(layout.characters_at, 8)?, field(layout.length_at, 4)?);
    let is_utf16 = (layout.is_utf16)(field(layout.flags_at, 4)? as u32);
    let mut buffer = [0; 2 * MAX_STRING];
    let size = length.min(MAX_STRING) << usize::from(is_utf16);
    let text = Some(peek::read(start, &mut buffer[..size]));
    let text = text.filter(|text| start != 0 && text.len() == size)?;
    out.push('@');
    if !is_utf16 {
        return Some(quote(out, text, length > MAX_STRING));
    }
    let units: Vec<u16> = text.chunks(2).map(|unit| number(unit) as u16).collect();
    Some(quote(out, String::from_utf16_lossy(&units).as_bytes(), length > MAX_STRING))
}

pub fn quote(out: &mut String, text: &[u8], is_cut: bool) -> fmt::Result {
    write!(out, "\"{}\"{}", Escaped(text), if is_cut { "..." } else { "" })
}
