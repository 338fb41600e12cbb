//! The grammar of one type. The parser only moves forward, but for a look past one quoted word or
//! one run of qualifiers.

use std::ops::Range;

use super::error::Reason;
use super::layout::{self, BitField, Record};
use super::{Error, Kind, MAX_DEPTH, MAX_LENGTH, Type};

/// `const`, `in`, `inout`, `out`, `bycopy`, `byref`, `oneway`, and GCC's mark for its collector.
pub(super) const QUALIFIERS: &[u8] = b"rnNoORV|";

/// Parses the type that `text` starts with, and tells how many bytes it took.
pub fn parse_type(text: &[u8]) -> Result<(Type, usize), Error> {
    let mut parser = Parser::new(text)?;
    Ok((parser.outermost_type()?, parser.offset))
}

pub(super) struct Parser<'a> {
    text: &'a [u8],
    pub offset: usize,
    /// The class names and block signatures passed so far, in order.
    pub annotations: Vec<Range<usize>>,
    /// How many instances of C++ templates have been passed, but for those behind pointers.
    pub templates: usize,
}

/// What surrounds the type being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    depth: usize,
    /// Whether the next field's name may follow the type.
    named_fields: bool,
}

impl Context {
    pub(super) fn inner(self, named_fields: bool) -> Context {
        Context { depth: self.depth + 1, named_fields }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a [u8]) -> Result<Parser<'a>, Error> {
        if text.len() > MAX_LENGTH {
            return Err(Reason::TooLong.at(MAX_LENGTH));
        }
        Ok(Parser { text, offset: 0, annotations: Vec::new(), templates: 0 })
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.text.get(self.offset).copied()
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.offset..];
        let length = rest.iter().take_while(|byte| wanted(byte)).count();
        self.offset += length;
        &rest[..length]
    }

    /// What has been read since that offset.
    pub(super) fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.offset]
    }

    pub(super) fn qualifiers(&mut self) -> &'a [u8] {
        self.take_while(|byte| QUALIFIERS.contains(byte))
    }

    pub(super) fn outermost_type(&mut self) -> Result<Type, Error> {
        let ty = self.any_type(Context::default())?;
        Ok(match ty.kind {
            Kind::Atomic(value) if value.is_pointer() || is_number(&value) => *value,
            _ => ty,
        })
    }

    fn any_type(&mut self, context: Context) -> Result<Type, Error> {
        self.qualifiers();
        let start = self.offset;
        if context.depth > MAX_DEPTH {
            return Err(Reason::TooDeep.at(start));
        }
        let code = self.peek().ok_or(Reason::Expected("a type").at(start))?;
        self.offset += 1;
        match code {
            b'@' => self.object(context),
            b'^' => {
                let templates = self.templates;
                self.type_or_nothing(context.inner(context.named_fields))?;
                self.templates = templates;
                Ok(Type::pointer(Kind::Pointer))
            }
            b'[' => self.array(context),
            b'{' => self.record(b'}', context),
            b'(' => self.record(b')', context),
            b'b' => self.bit_field().map(BitField::into_type),
            b'j' => self.number_type().map(layout::complex),
            b'!' => self.vector(),
            b'A' => self.any_type(context.inner(context.named_fields)).map(layout::atomic),
            _ => simple_type(code).ok_or(Reason::NotAType(code).at(start)),
        }
    }

    /// clang writes nothing for a vector, which leaves `[2]`, `{S=^}` and `^16`.
    fn type_or_nothing(&mut self, context: Context) -> Result<Type, Error> {
        match self.peek() {
            Some(b']' | b'}' | b')' | b'"' | b'0'..=b'9') => Ok(Type::UNKNOWN),
            _ => self.any_type(context),
        }
    }

    pub(super) fn object(&mut self, context: Context) -> Result<Type, Error> {
        let is_block = self.accept(b'?');
        let start = self.offset;
        if is_block {
            self.block_signature(context)?;
        } else if self.quoted()?.is_some()
            && context.named_fields
            && !matches!(self.peek(), Some(b'"' | b'}' | b')'))
        {
            // A type follows, so the word names the next field and not this one's class.
            self.offset = start;
        }
        if self.offset > start {
            self.annotations.push(start..self.offset);
        }
        Ok(Type::pointer(if is_block { Kind::Block } else { Kind::Object }))
    }

    /// Skips `<...>`, which has no bearing on layout.
    fn block_signature(&mut self, context: Context) -> Result<(), Error> {
        let mut open = usize::from(self.accept(b'<'));
        while open > 0 {
            if context.depth + open > MAX_DEPTH {
                return Err(Reason::TooDeep.at(self.offset));
            }
            self.take_while(|byte| !b"<>\"".contains(byte));
            if self.accept(b'<') {
                open += 1;
            } else if self.quoted()?.is_none() {
                self.expect(b'>')?;
                open -= 1;
            }
        }
        Ok(())
    }

    fn array(&mut self, context: Context) -> Result<Type, Error> {
        let start = self.offset - 1;
        let count = self.number()?;
        let element = self.type_or_nothing(context.inner(false))?;
        self.expect(b']')?;
        layout::array(element, count).map_err(|reason| reason.at(start))
    }

    fn record(&mut self, closer: u8, context: Context) -> Result<Type, Error> {
        let start = self.offset - 1;
        self.tag(closer);
        self.templates += usize::from(self.text[start..self.offset].contains(&b'<'));
        if !self.accept(b'=') {
            return self.expect(closer).map(|()| Type::UNKNOWN);
        }
        let mut record = Record::new(closer == b')');
        while self.peek().is_some_and(|byte| byte != closer) {
            let name = self.quoted()?;
            self.qualifiers();
            let added = if self.accept(b'b') {
                record.add_bit_field(self.bit_field()?, name.is_some_and(<[u8]>::is_empty))
            } else if name.is_some() {
                record.add(self.type_or_nothing(context.inner(true))?)
            } else {
                record.add(self.any_type(context.inner(false))?)
            };
            added.map_err(|reason| reason.at(start))?;
        }
        self.expect(closer)?;
        record.finish().map_err(|reason| reason.at(start))
    }

    /// Skips a record's name. In C++ that may hold parentheses, as in `Box<void (int)>`.
    pub(super) fn tag(&mut self, closer: u8) {
        let mut open = 0usize;
        while let Some(byte) = self.peek() {
            match byte {
                b'(' => open += 1,
                b')' if open > 0 => open -= 1,
                _ if byte == b'=' || byte == closer => break,
                _ => {}
            }
            self.offset += 1;
        }
    }

    /// GNU's `b<position><type><width>` or Apple's `b<width>`. A digit after the type tells them
    /// apart, since no field starts with one.
    pub(super) fn bit_field(&mut self) -> Result<BitField, Error> {
        let start = self.offset - 1;
        let first = self.number()?;
        let after_first = self.offset;
        let field = match self.number_type() {
            Ok(ty) if ty.kind != Kind::Float && matches!(self.peek(), Some(b'0'..=b'9')) => {
                BitField { position: Some(first), unit: ty.size, width: self.number()? }
            }
            _ => {
                self.offset = after_first;
                BitField::of_width(first)
            }
        };
        if field.width > field.unit * 8 {
            return Err(Reason::WideBitField.at(start));
        }
        Ok(field)
    }

    /// GCC's `![<size>,<alignment><element>]`.
    pub(super) fn vector(&mut self) -> Result<Type, Error> {
        let start = self.offset - 1;
        self.expect(b'[')?;
        let size = self.number()?;
        self.expect(b',')?;
        let align = self.number()?;
        let element = self.number_type()?;
        self.expect(b']')?;
        layout::vector(element, size, align).map_err(|reason| reason.at(start))
    }

    fn number_type(&mut self) -> Result<Type, Error> {
        self.qualifiers();
        let ty = self.peek().and_then(simple_type).filter(is_number);
        let ty = ty.ok_or(Reason::Expected("an integer or floating-point type").at(self.offset))?;
        self.offset += 1;
        Ok(ty)
    }

    fn number(&mut self) -> Result<usize, Error> {
        let start = self.offset;
        match self.take_while(u8::is_ascii_digit) {
            [] => Err(Reason::Expected("a number").at(start)),
            digits => decimal(digits).ok_or(Reason::TooLarge.at(start)),
        }
    }

    pub(super) fn quoted(&mut self) -> Result<Option<&'a [u8]>, Error> {
        if !self.accept(b'"') {
            return Ok(None);
        }
        let word = self.take_while(|&byte| byte != b'"');
        self.expect(b'"').map(|()| Some(word))
    }

    pub(super) fn accept(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.offset += usize::from(found);
        found
    }

    fn expect(&mut self, byte: u8) -> Result<(), Error> {
        if self.accept(byte) { Ok(()) } else { Err(Reason::ExpectedByte(byte).at(self.offset)) }
    }
}

pub(super) fn decimal(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.parse().ok()
}

fn is_number(ty: &Type) -> bool {
    matches!(ty.kind, Kind::Integer { .. } | Kind::Bool | Kind::Float)
}

/// The types that are one character long.
#[inline]
pub(super) const fn simple_type(code: u8) -> Option<Type> {
    const fn integer(code: u8, size: usize) -> Type {
        Type::scalar(Kind::Integer { signed: code.is_ascii_lowercase() }, size)
    }
    Some(match code {
        b'c' | b'C' => integer(code, 1),
        b's' | b'S' => integer(code, 2),
        // A 64-bit `long` is written `q`; `l` is 32 bits everywhere.
        b'i' | b'I' | b'l' | b'L' => integer(code, 4),
        b'q' | b'Q' => integer(code, 8),
        b't' | b'T' => integer(code, 16),
        b'B' => Type::scalar(Kind::Bool, 1),
        // clang's `_Float16`.
        b' ' => Type::scalar(Kind::Float, 2),
        b'f' => Type::scalar(Kind::Float, 4),
        b'd' => Type::scalar(Kind::Float, 8),
        b'D' => Type::scalar(Kind::Float, 16),
        b'v' => Type::scalar(Kind::Void, 0),
        b'#' => Type::pointer(Kind::Class),
        b':' => Type::pointer(Kind::Selector),
        b'*' | b'%' => Type::pointer(Kind::CString),
        b'?' => Type::UNKNOWN,
        _ => return None,
    })
}
