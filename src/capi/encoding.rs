//! `encoding.h`: sizes, alignments and walking of type encodings.

use std::ffi::c_char;
use std::ptr;

use super::convert::*;
use super::*;
use crate::arch;
use crate::encoding::{self, Kind, Type};
use crate::sys::{OrRecord, Result, refusal, refuse};

/// The first type of an encoding, and what follows it.
fn first(types: CText) -> Result<(Type, *const c_char)> {
    let types = given(types, "type encoding")?;
    let (parsed, length) = encoding::parse_type(types.start(encoding::MAX_LENGTH + 1))
        .map_err(|error| refusal!("{error}"))?;
    Ok((parsed, types.as_ptr().wrapping_add(length)))
}

fn with_layout(types: CText) -> Result<(Type, *const c_char)> {
    let (parsed, rest) = first(types)?;
    if matches!(parsed.kind, Kind::Unknown) {
        refuse!("bad type encoding at offset 0: the type has no known layout");
    }
    Ok((parsed, rest))
}

/// Gives the size and alignment of the first type in an encoding, and returns what follows it. For
/// a bad one, returns NULL and gives zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn NSGetSizeAndAlignment(
    typePtr: CText,
    sizep: Option<&mut usize>,
    alignp: Option<&mut usize>,
) -> *const c_char {
    let found = with_layout(typePtr).or_record();
    give(sizep, found.as_ref().map_or(0, |(parsed, _)| parsed.size));
    give(alignp, found.as_ref().map_or(0, |(parsed, _)| parsed.align));
    found.map_or(ptr::null(), |(_, rest)| rest)
}

/// What follows the first type in an encoding and any frame offset after it; NULL for a bad one. It
/// steps from a method's result through its arguments, to the empty string.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_nextType(types: CText) -> *const c_char {
    first(types).or_record().map_or(ptr::null(), |(_, rest)| {
        // SAFETY: the rest of a C string is a C string.
        rest.wrapping_add(unsafe { libc::strspn(rest, c"+-0123456789".as_ptr()) })
    })
}

/// Whether the first type, as a result, is returned in memory and so is sent with
/// `objc_msgSend_stret`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_returnsInMemory(types: CText) -> BOOL {
    answer(|| {
        let plan = arch::plan(&with_layout(types)?.0, &[]).map_err(|error| refusal!("{error}"))?;
        Ok(plan.returns_in_memory().into())
    })
}
