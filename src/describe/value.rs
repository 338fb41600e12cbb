//! Writes a value of an encoded type, as text of bounded length.

use std::fmt::{self, Write};

use super::draft::Draft;
use super::escape::Escaped;
use super::object::{MAX_STRING, quote, write_object};
use crate::abi::Text;
use crate::encoding::{self, Kind, Type};
use crate::selector::{self, Selector};
use crate::sys::peek::{self, number};
use crate::sys::{OrRecord, Result, refusal, refuse};

const MAX_ELEMENTS: usize = 16;
const MAX_BYTES: usize = 32;
/// Past this, further values are left out.
const MAX_TEXT: usize = 4096;
/// How much of a value is copied at once.
const FIRST_BYTES: usize = 256;

/// Where a value is. An encoding can claim any size, so only its start has been copied.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    address: usize,
    copied: &'a [u8],
}

impl<'a> Source<'a> {
    pub fn whole(copied: &'a [u8]) -> Source<'a> {
        Source { address: copied.as_ptr().expose_provenance(), copied }
    }

    pub fn at(address: usize) -> Source<'a> {
        Source { address, copied: &[] }
    }

    fn skip(self, offset: usize) -> Source<'a> {
        let copied = self.copied.get(offset..).unwrap_or_default();
        Source { address: self.address.saturating_add(offset), copied }
    }

    /// As many bytes as the buffer has, which is used if they have not been copied.
    fn first(self, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
        let length = buffer.len();
        self.copied.get(..length).or_else(|| peek::read(self.address, buffer).get(..length))
    }
}

/// Writes `?`, and records why, if the type is unknown or the value cannot be read.
pub fn write_value(draft: &mut Draft, types: Option<Text>, address: usize) -> fmt::Result {
    let Some(ty) = first_type(types).or_record() else { return draft.write_char('?') };
    let mut buffer = [0; FIRST_BYTES];
    let wanted = ty.size.min(FIRST_BYTES);
    let copied = peek::read_variable(address, &mut buffer[..wanted]);
    if copied.len() < wanted {
        refusal!("the value at {address:#x} cannot be read").record();
        return draft.write_char('?');
    }
    write_typed(draft, &ty, Source { address, copied })
}

/// Writes `?`, and records why, if the encoding is bad.
pub fn write_type(draft: &mut Draft, types: Option<Text>, name: Option<Text>) -> fmt::Result {
    let declare = |types: Text| {
        let name = name.as_ref().map_or(&b""[..], Text::bytes);
        encoding::declare(types.start(encoding::MAX_LENGTH + 1), name).map_err(|e| refusal!("{e}"))
    };
    match types.ok_or_else(|| refusal!("the type encoding is NULL")).and_then(declare).or_record() {
        Some(declaration) => write!(draft, "{}", Escaped(&declaration)),
        None => draft.write_char('?'),
    }
}

fn first_type(types: Option<Text>) -> Result<Type> {
    let Some(types) = types else { refuse!("the type encoding is NULL") };
    let (ty, _) = encoding::parse_type(types.start(encoding::MAX_LENGTH + 1))
        .map_err(|error| refusal!("{error}"))?;
    if matches!(ty.kind, Kind::Unknown) {
        refuse!("bad type encoding at offset 0: the type has no known layout");
    }
    Ok(ty)
}

pub fn write_typed(draft: &mut Draft, ty: &Type, from: Source) -> fmt::Result {
    if draft.length() >= MAX_TEXT && !matches!(ty.kind, Kind::Void) {
        return draft.write_str("...");
    }
    match &ty.kind {
        Kind::Void => Ok(()),
        Kind::Struct(fields) if !fields.iter().any(|field| is_bit_field(&field.ty)) => {
            let fields = fields.iter().map(|field| (field.offset, &field.ty));
            write_members(draft, ['{', '}'], fields, from)
        }
        Kind::Array { .. } => write_members(draft, ['[', ']'], ty.members(), from),
        Kind::Complex(part) => {
            write_typed(draft, part, from)?;
            draft.add(" + ");
            write_typed(draft, part, from.skip(part.size))?;
            draft.write_char('i')
        }
        Kind::Atomic(value) if value.size == ty.size => write_typed(draft, value, from),
        _ => match from.first(&mut [0; MAX_BYTES][..ty.size.min(MAX_BYTES)]) {
            Some(bytes) => write_undivided(draft, ty, bytes),
            None => draft.write_char('?'),
        },
    }
}

/// An encoding does not always tell whether one is signed, or where it is.
fn is_bit_field(ty: &Type) -> bool {
    matches!(ty.kind, Kind::BitField { .. })
}

fn write_members<'a>(
    draft: &mut Draft,
    [open, close]: [char; 2],
    members: impl Iterator<Item = (usize, &'a Type)>,
    from: Source,
) -> fmt::Result {
    draft.write_char(open)?;
    for (index, (offset, member)) in members.enumerate() {
        draft.add(if index > 0 { ", " } else { "" });
        if index == MAX_ELEMENTS {
            draft.add("...");
            break;
        }
        write_typed(draft, member, from.skip(offset))?;
    }
    draft.write_char(close)
}

/// A scalar; or the first bytes of what cannot be taken apart with certainty.
fn write_undivided(out: &mut Draft, ty: &Type, bytes: &[u8]) -> fmt::Result {
    let bits = number(&bytes[..bytes.len().min(16)]);
    let address = bits as usize;
    match ty.kind {
        Kind::Integer { signed: false } => write!(out, "{bits}"),
        Kind::Integer { signed: true } => {
            let unused = 128 - 8 * ty.size;
            write!(out, "{}", (bits << unused).cast_signed() >> unused)
        }
        Kind::Bool => write!(out, "{}", bits != 0),
        Kind::Float if ty.size == 4 => write!(out, "{:?}", f32::from_bits(bits as u32)),
        Kind::Float if ty.size == 8 => write!(out, "{:?}", f64::from_bits(bits as u64)),
        Kind::Float if ty.size == 16 => write!(out, "{:?}", long_double(bits)),
        Kind::Object | Kind::Class => write_object(out, address),
        _ if ty.is_pointer() && address == 0 => out.write_str("NULL"),
        Kind::Pointer | Kind::Block => write!(out, "{address:#x}"),
        Kind::Selector => match selector_at(address) {
            Some(selector) => write!(out, "@selector({})", Escaped(selector.name().bytes())),
            None => write!(out, "{address:#x}"),
        },
        Kind::CString => write_c_string(out, address),
        _ => {
            out.add("<bytes");
            bytes.iter().try_for_each(|byte| write!(out, " {byte:02x}"))?;
            out.write_str(if ty.size > bytes.len() { " ...>" } else { ">" })
        }
    }
}

fn selector_at(address: usize) -> Option<Selector> {
    if let Some(selector) = Selector::with_key(selector::canonical_address(address)) {
        return Some(selector);
    }
    if !address.is_multiple_of(align_of::<usize>()) {
        return None;
    }
    Selector::with_key(peek::word(address)?)
}

/// A `char *` is often a buffer: it may be unterminated, or not readable at all.
fn write_c_string(out: &mut Draft, address: usize) -> fmt::Result {
    let mut buffer = [0; MAX_STRING + 1];
    let readable = peek::read(address, &mut buffer);
    match readable.iter().position(|&byte| byte == 0) {
        Some(end) => quote(out, &readable[..end], false),
        None if readable.is_empty() => write!(out, "{address:#x}"),
        None => quote(out, &readable[..readable.len().min(MAX_STRING)], true),
    }
}

/// The nearest `double`, from x87's format or IEEE's quadruple one.
fn long_double(bits: u128) -> f64 {
    let (head, significand) = if cfg!(target_arch = "x86_64") {
        ((bits >> 64) as u16, bits as u64)
    } else {
        ((bits >> 112) as u16, (bits >> 49) as u64 | 1 << 63)
    };
    let magnitude = match i32::from(head & 0x7fff) {
        0x7fff if significand << 1 == 0 => f64::INFINITY,
        0x7fff => f64::NAN,
        exponent => significand as f64 / 2f64.powi(63) * 2f64.powi(exponent - 16383),
    };
    if head >> 15 == 0 { magnitude } else { -magnitude }
}
