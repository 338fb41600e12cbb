//! `objrt-describe.h`: values, calls and addresses as text.

use std::ffi::{c_char, c_void};

use super::convert::*;
use super::*;
use crate::describe::{self, with_text};
use crate::hook::Info;
use crate::sys::OrRecord;

/// Writes `*value`, which has the first type in the encoding, as text: `42`, `{1, 2.0}`, `@"text"`,
/// `<Class 0x...>`. Gives `?` if the encoding is bad or the value cannot be read. It sends no
/// message, escapes control characters, and is safe on a dangling pointer, be that `value` or one
/// inside it.
///
/// As `snprintf` does, it writes at most `size` bytes, the last of them a zero, and returns the
/// length of the whole text. It never cuts a UTF-8 character in two.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_describeValue(
    r#type: CText,
    value: *const c_void,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the C caller's buffer has `size` bytes.
    let deliver = |text: &str| unsafe { fill_cut_text(text, buffer, size) };
    with_text(|draft| describe::write_value(draft, r#type, value.expose_provenance()), deliver)
}

/// Declares `name` as C would, with the first type in the encoding: `int (*name)[4]`. With a NULL
/// name, writes the type as in a cast. Gives `?` if the encoding is bad.
///
/// As `snprintf` does, it writes at most `size` bytes, the last of them a zero, and returns the
/// length of the whole text. It never cuts a UTF-8 character in two.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_describeType(
    r#type: CText,
    name: CText,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the C caller's buffer has `size` bytes.
    let deliver = |text: &str| unsafe { fill_cut_text(text, buffer, size) };
    with_text(|draft| describe::write_type(draft, r#type, name), deliver)
}

/// Writes a hooked call as text: `-[Class selector](receiver, arguments)`, and then ` = result` once
/// there is a result. The class is the one that has the method, and the values are as
/// `objrt_describeValue` writes them.
///
/// As `snprintf` does, it writes at most `size` bytes, the last of them a zero, and returns the
/// length of the whole text. It never cuts a UTF-8 character in two.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_describeCall(
    info: *const aspect_info_t,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the C caller passes the info that its running handler was given.
    let call =
        given(unsafe { Info::call_of(info.cast()) }, "info of a running handler").or_record();
    // SAFETY: the C caller's buffer has `size` bytes.
    let deliver = |text: &str| unsafe { fill_cut_text(text, buffer, size) };
    with_text(|draft| call.map_or(Ok(()), |call| describe::write_call(draft, call)), deliver)
}

/// Writes `-[Class selector]` or `+[Class selector]` for an address inside a method, also in a
/// stripped binary. For any other address, writes the empty string and returns 0. Subtract one from
/// a return address, which is just past its method if the call never returns.
///
/// As `snprintf` does, it writes at most `size` bytes, the last of them a zero, and returns the
/// length of the whole text. It never cuts a UTF-8 character in two.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_describeAddress(
    address: *const c_void,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the C caller's buffer has `size` bytes.
    let deliver = |text: &str| unsafe { fill_cut_text(text, buffer, size) };
    with_text(|draft| describe::write_address(draft, address.addr()), deliver)
}
