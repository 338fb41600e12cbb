//! How to show a value of some type. The runtime parses and measures encodings; this only steps
//! into them. What it cannot take apart with certainty is shown as bytes.

use std::ffi::CStr;

use crate::runtime::NSGetSizeAndAlignment;

pub struct Shape {
    pub form: Form,
    pub size: usize,
    alignment: usize,
}

pub enum Form {
    Void,
    Signed,
    Unsigned,
    Bool,
    Float,
    Object,
    Selector,
    CString,
    Pointer,
    /// Each field with its offset.
    Struct(Vec<(usize, Shape)>),
    Array(Box<Shape>),
    Complex(Box<Shape>),
    Bytes,
}

fn after(encoding: &CStr, is_last: impl Fn(u8) -> bool) -> Option<&CStr> {
    Some(&encoding[encoding.to_bytes().iter().position(|&byte| is_last(byte))? + 1..])
}

fn skip(encoding: &CStr, is_skipped: impl Fn(&u8) -> bool) -> &CStr {
    &encoding[encoding.to_bytes().iter().take_while(|byte| is_skipped(byte)).count()..]
}

impl Shape {
    /// The first type of an encoding, and what follows it.
    pub fn parse(encoding: &CStr) -> Option<(Shape, &CStr)> {
        let (mut size, mut alignment) = (0, 0);
        // SAFETY: `encoding` is a C string.
        let end = unsafe { NSGetSizeAndAlignment(encoding.as_ptr(), &mut size, &mut alignment) };
        let rest = &encoding[end.addr().checked_sub(encoding.as_ptr().addr())?..];

        let unqualified = skip(encoding, |byte| b"rnNoORVA|".contains(byte));
        let inner = |text| Shape::parse(text).map(|(shape, _)| Box::new(shape));
        let form = match unqualified.to_bytes() {
            [b'v', ..] => Some(Form::Void),
            [b'c' | b's' | b'i' | b'l' | b'q' | b't', ..] => Some(Form::Signed),
            [b'C' | b'S' | b'I' | b'L' | b'Q' | b'T', ..] => Some(Form::Unsigned),
            [b'B', ..] => Some(Form::Bool),
            [b'f' | b'd' | b'D', ..] => Some(Form::Float),
            [b'@', b'?', ..] | [b'^', ..] => Some(Form::Pointer),
            [b'@' | b'#', ..] => Some(Form::Object),
            [b':', ..] => Some(Form::Selector),
            [b'*', ..] => Some(Form::CString),
            [b'j', ..] => inner(&unqualified[1..]).map(Form::Complex),
            [b'[', ..] => inner(skip(&unqualified[1..], u8::is_ascii_digit)).map(Form::Array),
            [b'{', ..] => fields(unqualified, size).map(Form::Struct),
            _ => None,
        };
        Some((Shape { form: form.unwrap_or(Form::Bytes), size, alignment: alignment.max(1) }, rest))
    }

    /// An array that is passed or returned is a pointer.
    pub fn of_parameter(encoding: &CStr) -> Option<Shape> {
        let (shape, _) = Shape::parse(encoding)?;
        let is_array = skip(encoding, u8::is_ascii_alphabetic).to_bytes().starts_with(b"[");
        let word = size_of::<usize>();
        Some(if is_array {
            Shape { form: Form::Pointer, size: word, alignment: word }
        } else {
            shape
        })
    }
}

fn fields(encoding: &CStr, size: usize) -> Option<Vec<(usize, Shape)>> {
    let mut rest = after(encoding, |byte| byte == b'=')?;
    let (mut fields, mut end, mut alignment) = (Vec::new(), 0usize, 1);
    loop {
        match rest.to_bytes().first()? {
            b'}' => return (end.next_multiple_of(alignment) == size).then_some(fields),
            b'"' => rest = after(&rest[1..], |byte| byte == b'"')?,
            b'b' => return None,
            _ => {
                let field;
                (field, rest) = Shape::parse(rest)?;
                let offset = end.next_multiple_of(field.alignment);
                (end, alignment) = (offset + field.size, alignment.max(field.alignment));
                fields.push((offset, field));
            }
        }
    }
}
