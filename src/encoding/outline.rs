//! The length and layout of an everyday type, read without building it.
//!
//! GNUstep Base walks encodings at every call that it forwards, archives or makes by key. This reads
//! letters, objects, pointers and structs of those, and leaves all else to the parser, with which
//! it agrees.

use std::num::NonZeroU16;

use super::parse_type;
use super::parser::{QUALIFIERS, simple_type};

const MAX_DEPTH: u8 = 16;

const WORD: u8 = size_of::<usize>() as u8;

/// Even as an `Option`, it fits one register.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    size: u32,
    /// Where the type ends in the text.
    end: NonZeroU16,
    /// Zero for `void`, and where the layout is unknown.
    align: u16,
}

/// The size of each type that is one letter, and `None` for any other byte.
static LETTERS: [Option<u8>; 256] = {
    let (mut sizes, mut code) = ([None; 256], 0);
    while code < sizes.len() {
        let ty = simple_type(code as u8);
        if let Some(ty) = &ty {
            sizes[code] = Some(ty.size as u8);
        }
        // A constant cannot run a destructor, and such a type owns nothing.
        std::mem::forget(ty);
        code += 1;
    }
    sizes
};

impl Outline {
    /// No more is read than this, which is far within the parser's limits.
    pub const MAX_LENGTH: usize = 1024;

    /// The type that `text` starts with, in which `l` takes `long_size` bytes.
    pub fn of(text: &[u8], long_size: u8) -> Option<Outline> {
        let reader = Reader { text: &text[..text.len().min(Self::MAX_LENGTH)], long_size };
        reader.any_type(0, 0).filter(|outline| outline.length() < Self::MAX_LENGTH)
    }

    fn of_letter(code: u8, end: usize, long_size: u8) -> Option<Outline> {
        let size = LETTERS[usize::from(code)]?;
        Some(Outline::scalar(if matches!(code, b'l' | b'L') { long_size } else { size }, end))
    }

    fn scalar(size: u8, end: usize) -> Outline {
        Outline::new(size.into(), size.into(), end)
    }

    fn new(size: u32, align: u16, end: usize) -> Outline {
        Outline { size, align, end: NonZeroU16::new(end as u16).unwrap_or(NonZeroU16::MIN) }
    }

    pub fn length(self) -> usize {
        self.end.get().into()
    }

    pub fn size_and_align(self) -> Option<(usize, usize)> {
        (self.align != 0).then_some((self.size as usize, self.align.into()))
    }
}

/// How many bytes the type that `text` starts with takes, if it can be parsed.
pub(super) fn type_length(text: &[u8]) -> Option<usize> {
    Outline::of(text, 4).map(Outline::length).or_else(|| Some(parse_type(text).ok()?.1))
}

struct Reader<'a> {
    text: &'a [u8],
    long_size: u8,
}

impl Reader<'_> {
    fn any_type(&self, start: usize, depth: u8) -> Option<Outline> {
        let (code, next) = (*self.text.get(start)?, start + 1);
        match code {
            b'@' => self.end_of_object(next).map(|end| Outline::scalar(WORD, end)),
            _ => Outline::of_letter(code, next, self.long_size)
                .or_else(|| self.enclosing_type(code, next, depth + 1)),
        }
    }

    fn enclosing_type(&self, code: u8, next: usize, depth: u8) -> Option<Outline> {
        match code {
            _ if depth > MAX_DEPTH => None,
            b'{' => self.rest_of_struct(next, depth),
            b'^' => Some(Outline::scalar(WORD, self.any_type(next, depth)?.length())),
            _ if QUALIFIERS.contains(&code) => self.any_type(next, depth),
            _ => None,
        }
    }

    fn end_of_object(&self, next: usize) -> Option<usize> {
        match self.text.get(next..)? {
            [b'?', b'<', ..] => None,
            [b'?', ..] => Some(next + 1),
            [b'"', name @ ..] => Some(next + 2 + name.iter().position(|&byte| byte == b'"')?),
            _ => Some(next),
        }
    }

    fn rest_of_struct(&self, tag: usize, depth: u8) -> Option<Outline> {
        let after_tag =
            tag + self.text.get(tag..)?.iter().position(|it| matches!(it, b'=' | b'}'))?;
        let mut is_known = self.text[after_tag] == b'=';
        let round_up =
            |size: u32, align: u16| (size + u32::from(align) - 1) & !(u32::from(align) - 1);
        let (mut next, mut size, mut align) = (after_tag + usize::from(is_known), 0, 1);
        while *self.text.get(next)? != b'}' {
            let field = self.any_type(next, depth)?;
            is_known &= field.align != 0;
            size = round_up(size, field.align.max(1)) + field.size;
            (next, align) = (field.length(), align.max(field.align));
        }
        let whole = Outline::new(round_up(size, align), align, next + 1);
        Some(if is_known { whole } else { Outline::scalar(0, next + 1) })
    }
}
