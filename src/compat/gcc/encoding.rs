//! Type encodings as GCC's runtime reads them: a field's quoted name may come first, `l` is a whole
//! `long`, and `void` takes a byte.

use std::borrow::Cow;
use std::ffi::{c_long, c_uint};

use crate::abi::Text;
use crate::encoding::{self, Kind, Outline, Type};
use crate::sys::{Result, refusal, refuse};

/// Each qualifier, and its bit in `objc_get_type_qualifiers`.
fn qualifier_bits(code: u8) -> Option<c_uint> {
    Some(match code {
        b'r' | b'n' => 0x01,
        b'o' => 0x02,
        b'N' => 0x03,
        b'O' => 0x04,
        b'R' => 0x08,
        b'V' => 0x10,
        b'|' => 0x20,
        _ => return None,
    })
}

fn bytes(types: &Text) -> &[u8] {
    types.start(encoding::MAX_LENGTH + 1)
}

fn resume(types: Text, skipped: usize) -> Text {
    // SAFETY: this file skips no more bytes than it has read, so this is the rest of a C string.
    unsafe { std::mem::transmute::<*const std::ffi::c_char, Text>(types.as_ptr().add(skipped)) }
}

fn skip_while(types: Text, wanted: impl Fn(u8) -> bool) -> Text {
    let mut rest = types;
    while rest.first_byte() != 0 && wanted(rest.first_byte()) {
        rest = resume(rest, 1);
    }
    rest
}

fn skip_name(types: Text) -> Text {
    let name =
        bytes(&types).strip_prefix(b"\"").and_then(|name| name.iter().position(|&b| b == b'"'));
    name.map_or(types, |length| resume(types, length + 2))
}

pub fn qualifiers(types: Text) -> c_uint {
    types.unmeasured().map_while(qualifier_bits).fold(0, |all, bits| all | bits)
}

pub fn skip_qualifiers(types: Text) -> Text {
    skip_while(types, |code| qualifier_bits(code).is_some())
}

pub fn skip_offset(types: Text) -> Text {
    skip_while(types, |byte| matches!(byte, b'+' | b'-' | b'0'..=b'9'))
}

pub fn skip_all(types: Text) -> Text {
    resume(types, types.bytes().len())
}

fn outline(types: Text) -> Option<Outline> {
    Outline::of(types.start(Outline::MAX_LENGTH), size_of::<c_long>() as u8)
}

/// What follows the first type.
#[inline]
pub fn skip_type(types: Text) -> Result<Text> {
    outline(types).map_or_else(|| Ok(parse_first(types)?.1), |it| Ok(resume(types, it.length())))
}

/// The first type, and what follows it.
fn parse_first(types: Text) -> Result<(Type, Text)> {
    let types = skip_name(types);
    let mut text = Cow::Borrowed(bytes(&types));
    if text.iter().any(|byte| matches!(byte, b'l' | b'L')) {
        // Where these letters are part of a name, changing them changes no layout.
        for byte in text.to_mut().iter_mut().filter(|byte| matches!(byte, b'l' | b'L')) {
            *byte = if *byte == b'l' { b'q' } else { b'Q' };
        }
    }
    let (parsed, length) =
        encoding::parse_type(&text).map_err(|error| refusal!("bad type encoding: {error}"))?;
    Ok((parsed, resume(types, length)))
}

/// The size and alignment of the first type, each of which fits an `int`.
#[inline]
pub fn measure(types: Text) -> Result<(usize, usize)> {
    match outline(types).and_then(Outline::size_and_align) {
        Some(layout) => Ok(layout),
        None if types.first_byte() == b'v' => Ok((1, 1)),
        None => measure_by_parsing(types),
    }
}

#[cold]
#[inline(never)]
fn measure_by_parsing(types: Text) -> Result<(usize, usize)> {
    let parsed = parse_first(types)?.0;
    match parsed.kind {
        Kind::Void => Ok((1, 1)),
        Kind::Unknown => refuse!("bad type encoding: the type at offset 0 has no known layout"),
        _ if parsed.size > i32::MAX as usize - 8 => refuse!("the type's size does not fit an int"),
        _ => Ok((parsed.size, parsed.align)),
    }
}

/// A walk over the fields of a struct or union. GCC's header fixes its size.
#[repr(C)]
pub struct Walk {
    record: Option<Text>,
    /// Nothing once the walk has ended, or failed.
    next: Option<Text>,
    pub current: Option<Text>,
    /// Of the current field, in bytes.
    pub offset: c_uint,
    /// Of the fields so far.
    pub align: c_uint,
}

impl Walk {
    pub const ENDED: Walk = Walk { record: None, next: None, current: None, offset: 0, align: 1 };

    pub fn begin(record: Text) -> Result<Walk> {
        if !matches!(record.first_byte(), b'{' | b'(') {
            refuse!("bad type encoding: there is no struct or union at offset 0");
        }
        measure(record)?;
        let fields = skip_while(record, |byte| byte != b'=');
        Ok(Walk { record: Some(record), next: Some(resume(fields, 1)), ..Walk::ENDED })
    }

    /// Gives false after the last field.
    pub fn advance(&mut self) -> Result<bool> {
        let is_field = |next: &Text| !matches!(next.first_byte(), b'}' | b')');
        let Some(field) = self.next.take().filter(is_field) else { return Ok(false) };
        let new = Member::at(field)?;
        let end = match self.current {
            Some(previous) if self.record.map(Text::first_byte) == Some(b'{') => {
                self.offset as usize + Member::at(previous)?.size
            }
            _ => 0,
        };
        self.offset = new.offset.unwrap_or((end + new.align - 1) & !(new.align - 1)) as c_uint;
        self.align = self.align.max(new.align as c_uint);
        (self.current, self.next) = (Some(field), Some(new.rest));
        Ok(true)
    }

    /// The size and alignment of the whole.
    pub fn finish(&self) -> Result<(usize, usize)> {
        self.record.map_or(Ok((0, 0)), measure)
    }
}

/// A field of a struct or union.
struct Member {
    /// For a bit-field, the bytes that it touches.
    size: usize,
    align: usize,
    /// Only a bit-field says where it is.
    offset: Option<usize>,
    rest: Text,
}

impl Member {
    fn at(field: Text) -> Result<Member> {
        let plain = outline(field).and_then(|outline| {
            let (size, align) = outline.size_and_align()?;
            Some(Member { size, align, offset: None, rest: resume(field, outline.length()) })
        });
        plain.map_or_else(|| Member::by_parsing(field), Ok)
    }

    #[cold]
    fn by_parsing(field: Text) -> Result<Member> {
        let (parsed, rest) = parse_first(field)?;
        // Among named fields, a quoted word after `@` is a class only if no type follows it.
        let took_next_name = parsed.kind == Kind::Object
            && field.first_byte() == b'"'
            && !matches!(rest.first_byte(), b'"' | b'}' | b')');
        Ok(Member {
            size: match parsed.kind {
                Kind::BitField { shift, width } => (shift % 8 + width).div_ceil(8),
                _ => parsed.size,
            },
            align: parsed.align,
            offset: bit_position(field).map(|bit| bit / 8),
            rest: if took_next_name { resume(skip_qualifiers(skip_name(field)), 1) } else { rest },
        })
    }
}

fn bit_position(field: Text) -> Option<usize> {
    let code = skip_qualifiers(skip_name(field));
    let rest = bytes(&code).strip_prefix(b"b")?;
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&rest[..digits]).ok()?.parse().ok()
}
