//! What a type encoding means to Python. The runtime delimits each type and gives its size.

use std::ffi::{CStr, CString};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::runtime::*;
use crate::table::Table;
use crate::word::Word;

pub struct Type {
    pub kind: Kind,
    pub size: usize,
    align: usize,
    pub encoding: CString,
    pub word: Option<Word>,
}

pub enum Kind {
    Void,
    /// A function, or a struct whose fields are not given.
    Opaque,
    Object,
    /// With its own types, if the encoding has them.
    Block(Option<CString>),
    Class,
    Selector,
    CString {
        is_const: bool,
    },
    Pointer(Pointee),
    /// `width` bits from bit `shift`, which is zero but for a bit-field.
    Integer {
        signed: bool,
        shift: usize,
        width: usize,
    },
    Bool,
    Float,
    Complex(Box<Type>),
    /// Also a vector.
    Array(Box<Type>, usize),
    Struct {
        tag: String,
        fields: Vec<(usize, Type)>,
    },
    Union,
}

pub struct Pointee {
    pub ty: &'static Type,
    pub is_const: bool,
    /// It is marked `out`.
    pub is_out: bool,
    /// The length of a parameter that is declared as an array; otherwise zero.
    pub count: usize,
}

/// A Foundation that was compiled with no blocks declares each as a pointer to this struct.
const BLOCK_AS_STRUCT: &[u8] = b"{?=^vii^?}";

fn refusal(encoding: &CStr) -> PyErr {
    PyValueError::new_err(format!("{encoding:?} is not one type: {}", last_error()))
}

/// Skips a number, which is zero if there is none.
fn number(text: &mut &CStr) -> usize {
    let digits = text.to_bytes().iter().take_while(|byte| byte.is_ascii_digit()).count();
    let value = String::from_utf8_lossy(&text.to_bytes()[..digits]).parse().unwrap_or(0);
    *text = &text[digits..];
    value
}

/// The first type and what follows it, if the runtime knows its layout.
fn read(text: &CStr) -> Option<(Type, &CStr)> {
    let (mut size, mut align) = (0, 0);
    // SAFETY: the text is a C string.
    let rest = unsafe { NSGetSizeAndAlignment(text.as_ptr(), &mut size, &mut align) };
    let length = rest.addr().checked_sub(text.as_ptr().addr())?;
    let encoding = CString::new(&text.to_bytes()[..length]).ok()?;
    Some((Type::new(kind_of(&encoding, size)?, size, align, &encoding), &text[length..]))
}

fn split_qualifiers(encoding: &CStr) -> (&[u8], &CStr) {
    let count = encoding.to_bytes().iter().take_while(|it| b"rnNoORV|".contains(it)).count();
    (&encoding.to_bytes()[..count], &encoding[count..])
}

fn kind_of(encoding: &CStr, size: usize) -> Option<Kind> {
    let (qualifiers, bare) = split_qualifiers(encoding);
    let (&code, tail) = bare.to_bytes().split_first()?;
    let mut rest = &bare[1..];
    let is_const = qualifiers.contains(&b'r');
    Some(match code {
        b'v' => Kind::Void,
        b'@' => match tail {
            [b'?', b'<', types @ .., b'>'] => Kind::Block(CString::new(types).ok()),
            [b'?'] => Kind::Block(None),
            _ => Kind::Object,
        },
        b'#' => Kind::Class,
        b':' => Kind::Selector,
        b'*' | b'%' => Kind::CString { is_const },
        b'^' if tail == BLOCK_AS_STRUCT => Kind::Block(None),
        b'^' => Kind::Pointer(Pointee {
            ty: Type::lenient(rest),
            // clang puts the mark before the pointer, and GCC after it.
            is_const: is_const || tail.starts_with(b"r"),
            is_out: qualifiers.contains(&b'o'),
            count: 0,
        }),
        b'B' => Kind::Bool,
        b' ' | b'f' | b'd' | b'D' => Kind::Float,
        b'j' => Kind::Complex(read(rest)?.0.into()),
        b'A' => read(rest)?.0.kind,
        b'[' => {
            let count = number(&mut rest);
            Kind::Array(read(rest)?.0.into(), count)
        }
        b'!' => {
            let element = read(&rest[tail.len() - 2..])?.0;
            let count = size / element.size;
            Kind::Array(element.into(), count)
        }
        b'(' => Kind::Union,
        b'{' => {
            let tag = &tail[..tail.iter().position(|&byte| byte == b'=')?];
            let fields = fields(&rest[tag.len() + 1..])?;
            Kind::Struct { tag: String::from_utf8_lossy(tag).into(), fields }
        }
        // GNU's form has a position, a type and a width. Apple's has only a width.
        b'b' => {
            let first = number(&mut rest);
            let signed = rest.to_bytes().first().is_some_and(u8::is_ascii_lowercase);
            let (shift, width) =
                if rest.is_empty() { (0, first) } else { (first, number(&mut &rest[1..])) };
            Kind::Integer { signed, shift, width }
        }
        _ => Kind::Integer { signed: code.is_ascii_lowercase(), shift: 0, width: 8 * size },
    })
}

/// Lays out the fields up to a struct's closing brace.
fn fields(mut rest: &CStr) -> Option<Vec<(usize, Type)>> {
    let (mut fields, mut free_bit) = (Vec::new(), 0usize);
    loop {
        if let [b'"', name @ ..] = rest.to_bytes() {
            rest = &rest[name.iter().position(|&byte| byte == b'"')? + 2..];
        }
        if rest.to_bytes().starts_with(b"}") {
            return Some(fields);
        }
        let mut field;
        (field, rest) = read(rest)?;
        let unit = field.size.checked_mul(8)?;
        if let (Kind::Integer { shift, width, .. }, [b'b', ..]) =
            (&mut field.kind, split_qualifiers(&field.encoding).1.to_bytes())
        {
            let mut start = free_bit.max(*shift);
            if *width == 0 || start % unit + *width > unit {
                start = start.next_multiple_of(unit);
            }
            (*shift, free_bit) = (start % unit, start + *width);
            if *width > 0 {
                fields.push(((start - start % unit) / 8, field));
            }
        } else {
            let start = free_bit.checked_next_multiple_of(8 * field.align)?;
            free_bit = start.checked_add(unit)?;
            fields.push((start / 8, field));
        }
    }
}

impl Type {
    fn new(kind: Kind, size: usize, align: usize, encoding: &CStr) -> Type {
        let word = match (&kind, size) {
            (Kind::Void, _) => Some(Word::Void),
            (Kind::Object, _) => Some(Word::Object),
            (Kind::Float, 8) => Some(Word::Double),
            (Kind::Integer { signed: true, .. }, ..=8) => Some(Word::Signed(64 - 8 * size as u8)),
            (Kind::Integer { .. }, ..=8) => Some(Word::Unsigned(64 - 8 * size as u8)),
            _ => None,
        };
        Type { kind, size, align, encoding: encoding.into(), word }
    }

    /// One of unknown layout is opaque. Like the runtime's encodings, the result lives for ever.
    fn lenient(encoding: &CStr) -> &'static Type {
        static TYPES: Table<CString, &Type> = Table::new();
        TYPES.get(encoding).unwrap_or_else(|| {
            let opaque = || Type::new(Kind::Opaque, 0, 1, encoding);
            let ty = read(encoding).map_or_else(opaque, |(ty, _)| ty);
            TYPES.offer(encoding.into(), Box::leak(ty.into()))
        })
    }

    /// For an encoding that a user wrote.
    pub fn parse(encoding: &CStr) -> PyResult<&'static Type> {
        match read(encoding) {
            Some((ty, _)) if ty.is_bit_field() => {
                Err(PyValueError::new_err("a bit-field can stand only in a struct"))
            }
            Some((_, rest)) if rest.is_empty() => Ok(Type::lenient(encoding)),
            Some((_, rest)) => Err(PyValueError::new_err(format!("{rest:?} follows the type"))),
            None => Err(refusal(encoding)),
        }
    }

    fn is_bit_field(&self) -> bool {
        split_qualifiers(&self.encoding).1.to_bytes().starts_with(b"b")
    }

    /// An argument or a result, from a signature of the runtime's. An array there is a pointer.
    pub fn of_parameter(encoding: &'static CStr) -> &'static Type {
        static PARAMETERS: Table<usize, &Type> = Table::new();
        let key = encoding.as_ptr().addr();
        PARAMETERS.get(&key).unwrap_or_else(|| {
            let (qualifiers, bare) = split_qualifiers(encoding);
            if !bare.to_bytes().starts_with(b"[") {
                return PARAMETERS.set(key, Type::lenient(encoding));
            }
            let mut element = &bare[1..];
            let count = number(&mut element);
            let is_const = qualifiers.contains(&b'r') || element.to_bytes().starts_with(b"r");
            let kind = Kind::Pointer(Pointee {
                ty: Type::lenient(element),
                is_const,
                is_out: false,
                count,
            });
            let word = size_of::<usize>();
            let ty = Type::new(kind, word, word, encoding);
            PARAMETERS.set(key, Box::leak(ty.into()))
        })
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object | Kind::Block(_))
    }

    /// Whether a value of this type means the same in any process, and so needs nothing kept.
    pub fn is_plain(&self) -> bool {
        match &self.kind {
            Kind::Object | Kind::Block(_) | Kind::CString { .. } => false,
            Kind::Array(element, _) => element.is_plain(),
            Kind::Struct { fields, .. } => fields.iter().all(|(_, field)| field.is_plain()),
            _ => true,
        }
    }

    /// Whether a value decodes to a `Pointer`, or to a tuple that has one.
    pub fn has_pointer(&self) -> bool {
        match &self.kind {
            Kind::Array(element, _) => element.has_pointer(),
            Kind::Struct { fields, .. } => fields.iter().any(|(_, field)| field.has_pointer()),
            kind => matches!(kind, Kind::Pointer(_)),
        }
    }

    /// The members of an array, a struct or a complex number, each with its offset.
    pub fn members(&self) -> impl Iterator<Item = (usize, &Type)> {
        let (fields, element, count): (&[_], _, _) = match &self.kind {
            Kind::Struct { fields, .. } => (fields, self, 0),
            Kind::Array(element, count) => (&[], &**element, *count),
            Kind::Complex(part) => (&[], &**part, 2),
            _ => (&[], self, 0),
        };
        let elements = (0..count).map(move |index| (index * element.size, element));
        fields.iter().map(|(offset, field)| (*offset, field)).chain(elements)
    }
}

/// The types of a method or a block.
pub struct Signature {
    /// The runtime's `NSMethodSignature`.
    pub object: Id,
    pub types: CString,
    pub result: &'static Type,
    /// With the receiver and the selector, or the block.
    pub arguments: Vec<&'static Type>,
}

impl Signature {
    pub fn parse(types: &CStr) -> PyResult<&'static Signature> {
        static SIGNATURES: Table<CString, &Signature> = Table::new();
        if let Some(known) = SIGNATURES.get(types) {
            return Ok(known);
        }
        // SAFETY: a signature and its encodings live for ever, and the indices are its own.
        let signature = unsafe {
            let object = objrt_signatureWithTypes(types.as_ptr())
                .ok_or_else(|| PyValueError::new_err(last_error()))?;
            let arguments = (0..objrt_signatureGetArgumentCount(Some(object))).map(|index| {
                Type::of_parameter(text(objrt_signatureGetArgumentType(Some(object), index)))
            });
            let result = Type::of_parameter(text(objrt_signatureGetReturnType(Some(object))));
            Signature { object, types: types.into(), result, arguments: arguments.collect() }
        };
        Ok(SIGNATURES.offer(types.into(), Box::leak(signature.into())))
    }

    pub fn of_method(types: &CStr) -> PyResult<&'static Signature> {
        let signature = Signature::parse(types)?;
        match signature.arguments[..] {
            [
                Type { kind: Kind::Object | Kind::Class, .. },
                Type { kind: Kind::Selector, .. },
                ..,
            ] => Ok(signature),
            _ => Err(PyValueError::new_err(format!(
                "a method's types are its result, then \"@:\", then its arguments; not {types:?}"
            ))),
        }
    }

    pub fn of_block(types: &CStr) -> PyResult<&'static Signature> {
        let signature = Signature::parse(types)?;
        match signature.arguments[..] {
            [Type { kind: Kind::Block(_), .. }, ..] => Ok(signature),
            _ => Err(PyValueError::new_err(format!(
                "a block's types are its result, then \"@?\", then its arguments; not {types:?}"
            ))),
        }
    }
}
