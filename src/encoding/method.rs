//! The encoding of a method or a block: the result, then each argument, each with an optional
//! number after it.
//!
//! The numbers never decide where a value travels, and people write them carelessly. They are read
//! only as evidence that a compiler left something out, and only while they are exactly the running
//! sums that a compiler writes.

use std::borrow::Cow;
use std::ops::Range;
use std::{iter, mem};

use super::error::Reason;
use super::outline::type_length;
use super::parser::{Parser, decimal};
use super::{Error, Kind, MAX_LENGTH, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Type,
    /// Its text, with qualifiers, without the frame offset.
    pub span: Range<usize>,
    pub oneway: bool,
    /// It is an instance of a C++ template, or holds one.
    pub has_template: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodTypes {
    pub result: Parameter,
    pub arguments: Vec<Parameter>,
}

/// As much of a method's encoding as can be believed.
pub(crate) struct PartialTypes {
    pub result: Result<Parameter, Error>,
    pub arguments: Vec<Parameter>,
    /// Why the arguments end where they do, if the encoding goes on.
    pub fault: Option<Error>,
}

/// Parses an encoding that tells how to make the call. An array argument becomes a pointer.
pub fn parse_method(text: &[u8]) -> Result<MethodTypes, Error> {
    let PartialTypes { result, arguments, fault } = parse_method_partly(text)?;
    let result = result?;
    fault.map_or(Ok(MethodTypes { result, arguments }), Err)
}

/// Like [`parse_method`], but goes on past a result of unknown layout, and keeps the arguments
/// that come before a fault.
pub(crate) fn parse_method_partly(text: &[u8]) -> Result<PartialTypes, Error> {
    let mut parser = Parser::new(text)?;
    let result = match parser.peek() {
        Some(byte) if byte.is_ascii_digit() => Err(Reason::MissingType.at(0)),
        _ => parameter(&mut parser, Role::Result),
    };
    if let Err(error) = &result
        && !error.is_about_layout()
    {
        return Err(error.clone());
    }
    let total = frame_offset(&mut parser);
    let (mut arguments, mut offsets, mut fault) = (Vec::new(), Vec::new(), None);
    while parser.peek().is_some() && fault.is_none() {
        match parameter(&mut parser, Role::Argument) {
            Ok(argument) => {
                arguments.push(argument);
                offsets.push(frame_offset(&mut parser));
            }
            Err(error) => fault = Some(error),
        }
    }
    // The total says nothing of the last argument that was read, if others follow it.
    let total = if fault.is_some() { &[] } else { total };
    if let Err(error) = check_offsets(&arguments, &offsets, total) {
        arguments.retain(|argument| argument.span.end <= error.offset);
        fault = fault.filter(|it| !it.is_about_layout()).or(Some(error));
    }
    Ok(PartialTypes { result, arguments, fault })
}

/// The spans of the result and then the arguments, for as many as can be delimited.
pub fn split_method(text: &[u8]) -> Vec<Range<usize>> {
    method_parts(text).collect()
}

/// Like [`split_method`], reading no further than it is asked to.
pub(crate) fn method_parts(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let text = if text.len() > MAX_LENGTH { &[] } else { text };
    // A result for which clang wrote nothing still has its place in the list.
    let mut is_result_empty = text.first().is_some_and(is_in_offset);
    let mut end = 0;
    iter::from_fn(move || {
        if mem::take(&mut is_result_empty) {
            return Some(0..0);
        }
        let start = end + text[end..].iter().position(|byte| !is_in_offset(byte))?;
        end = start + type_length(&text[start..])?;
        Some(start..end)
    })
}

/// Drops the class names and block signatures that clang's extended encoding adds. What cannot be
/// parsed is left as it is.
pub fn plain_method_types(text: &[u8]) -> Cow<'_, [u8]> {
    let Ok(mut parser) = Parser::new(text) else { return Cow::Borrowed(text) };
    frame_offset(&mut parser);
    while parser.outermost_type().is_ok() {
        frame_offset(&mut parser);
    }
    if parser.annotations.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut stripped = Vec::with_capacity(text.len());
    let mut copy_from = 0;
    for annotation in parser.annotations {
        stripped.extend_from_slice(&text[copy_from..annotation.start]);
        copy_from = annotation.end;
    }
    stripped.extend_from_slice(&text[copy_from..]);
    Cow::Owned(stripped)
}

#[derive(Clone, Copy)]
enum Role {
    Result,
    Argument,
}

fn parameter(parser: &mut Parser, role: Role) -> Result<Parameter, Error> {
    let start = parser.offset;
    let oneway = parser.qualifiers().contains(&b'V');
    // An array is a pointer here, even if the layout of its elements is unknown.
    let is_array = parser.peek() == Some(b'[');
    let templates = parser.templates;
    let ty = parser.outermost_type()?;
    let has_template = parser.templates > templates && !is_array;
    let ty = match (role, &ty.kind) {
        (Role::Argument, _) if is_array => Ok(Type::pointer(Kind::Pointer)),
        (Role::Result, _) if is_array => Err(Reason::NotPassable("an array")),
        (Role::Argument, Kind::Void) => Err(Reason::NotPassable("void")),
        (_, Kind::BitField { .. }) => Err(Reason::NotPassable("a bit-field")),
        (_, Kind::Unknown) => Err(Reason::UnknownLayout),
        _ => Ok(ty),
    };
    let ty = ty.map_err(|reason| reason.at(start))?;
    Ok(Parameter { ty, span: start..parser.offset, oneway, has_template })
}

/// Old versions of GCC wrote `+` for a register, and some offsets were negative.
#[inline]
fn is_in_offset(byte: &u8) -> bool {
    matches!(byte, b'+' | b'-' | b'0'..=b'9')
}

fn frame_offset<'a>(parser: &mut Parser<'a>) -> &'a [u8] {
    parser.take_while(is_in_offset)
}

/// Refuses an encoding whose numbers show that the compiler left out part of a type.
fn check_offsets(arguments: &[Parameter], offsets: &[&[u8]], total: &[u8]) -> Result<(), Error> {
    let mut sum = 0usize;
    for (index, (argument, offset)) in arguments.iter().zip(offsets).enumerate() {
        let Some(rest) = offset.strip_prefix(sum.to_string().as_bytes()) else { break };
        let Some(next) = sum.checked_add(counted_size(&argument.ty)) else { break };
        // With no type between them, this argument's offset and the next run together.
        if rest.starts_with(next.to_string().as_bytes()) {
            return Err(Reason::MissingType.at(argument.span.end + offset.len() - rest.len()));
        }
        if !rest.is_empty() {
            break;
        }
        let end = offsets.get(index + 1).copied().unwrap_or(total);
        if !end.starts_with(next.to_string().as_bytes())
            && let Some(recorded) = decimal(end).and_then(|end| end.checked_sub(sum))
            && contradicts(recorded, &argument.ty)
        {
            let reason = Reason::SizeMismatch { recorded, described: argument.ty.size };
            return Err(reason.at(argument.span.start));
        }
        sum = next;
    }
    // Past an argument of uncertain size, only their length shows that two offsets have run together.
    let total = decimal(total).unwrap_or(usize::MAX).max(999);
    match offsets.iter().position(|offset| decimal(offset).is_some_and(|it| it > total)) {
        Some(index) => Err(Reason::MissingType.at(arguments[index].span.start)),
        None => Ok(()),
    }
}

/// What an argument adds to the running sum: a narrow integer counts as an `int`.
fn counted_size(ty: &Type) -> usize {
    match ty.kind {
        Kind::Integer { .. } | Kind::Bool => ty.size.max(4),
        _ => ty.size,
    }
}

/// Whether a recorded size is one that neither rounding nor a guess in whole words explains.
fn contradicts(recorded: usize, ty: &Type) -> bool {
    match ty.kind {
        Kind::Struct(_) | Kind::Union(_) => {
            let hides_a_member = recorded > ty.size.next_multiple_of(8);
            let is_packed = recorded < ty.size
                && (!recorded.is_multiple_of(4) || recorded >= ty.unpadded_size());
            hides_a_member || is_packed
        }
        // clang writes the same space for `__float128` as for `_Float16`.
        Kind::Float => ty.size == 2 && recorded == 16,
        _ => false,
    }
}
