//! `objrt-describe.h`: values, calls and addresses as text.

use std::ffi::{CString, c_char, c_uint, c_void};
use std::{fmt, slice};

use super::convert::*;
use super::*;
use crate::arch;
use crate::describe::{self, Draft};
use crate::hook::{Call, Info};
use crate::root::debugger;
use crate::sys::{Lock, OrRecord};

/// # Safety
/// `buffer` must be null or have `size` bytes.
unsafe fn fill(
    buffer: *mut c_char,
    size: usize,
    write: impl FnOnce(&mut Draft) -> fmt::Result,
) -> usize {
    if buffer.is_null() {
        return describe::fill(&mut [], write);
    }
    // SAFETY: the buffer has that many bytes.
    let buffer = unsafe { slice::from_raw_parts_mut(buffer.cast(), size.min(isize::MAX as usize)) };
    describe::fill(buffer, write)
}

/// # Safety
/// `info` must be null or a running handler's, and `buffer` must be null or have `size` bytes.
unsafe fn fill_from_call(
    info: *const aspect_info_t,
    buffer: *mut c_char,
    size: usize,
    write: impl FnOnce(&mut Draft, &Call) -> fmt::Result,
) -> usize {
    // SAFETY: the info is null or a running handler's.
    let call =
        given(unsafe { Info::call_of(info.cast()) }, "info of a running handler").or_record();
    // SAFETY: the buffer is null or has that many bytes.
    unsafe { fill(buffer, size, |draft| call.map_or(Ok(()), |call| write(draft, call))) }
}

/// Writes `*value`, which has the first type in the encoding, as text: `42`, `{1, 2.0}`, `@"text"`,
/// `<Class 0x...>`. Gives `?` if the encoding is bad or the value cannot be read. It sends no
/// message, escapes control characters, and is safe on a dangling pointer, be that `value` or one
/// inside it.
///
/// A string shows 64 characters and a struct or an array 16 members, and members after the first
/// 4 KiB of text are left out. A union, a vector and a struct with bit-fields show as bytes. It may
/// allocate, so it is not for signal handlers.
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
    unsafe {
        fill(buffer, size, |draft| describe::write_value(draft, r#type, value.expose_provenance()))
    }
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
    unsafe { fill(buffer, size, |draft| describe::write_type(draft, r#type, name)) }
}

/// Writes a hooked call as text: `-[Class selector](receiver, arguments)`, and then ` = result` once
/// there is a result. The class is the one that has the method, and the values are as
/// `objrt_describeValue` writes them. A signal handler may call it.
///
/// As `snprintf` does, it writes at most `size` bytes, the last of them a zero, and returns the
/// length of the whole text. It never cuts a UTF-8 character in two.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_describeCall(
    info: *const aspect_info_t,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the C caller passes its running handler's info, and a buffer of `size` bytes.
    unsafe { fill_from_call(info, buffer, size, describe::write_call) }
}

/// Writes one argument of a hooked call as `objrt_describeValue` would. `self` is 0 and `_cmd` is 1.
/// Gives `?` if there is no such argument, or it cannot be located. A signal handler may call it.
///
/// As `snprintf` does, it writes at most `size` bytes, the last of them a zero, and returns the
/// length of the whole text. It never cuts a UTF-8 character in two.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_describeArgument(
    info: *const aspect_info_t,
    index: c_uint,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    let write = |draft: &mut Draft, call: &Call| describe::write_argument(draft, call, index as _);
    // SAFETY: the C caller passes its running handler's info, and a buffer of `size` bytes.
    unsafe { fill_from_call(info, buffer, size, write) }
}

/// Writes the result of a hooked call as `objrt_describeValue` would. Gives the empty string for
/// `void`, and `?` if there is no result yet or it cannot be located. A signal handler may call it.
///
/// As `snprintf` does, it writes at most `size` bytes, the last of them a zero, and returns the
/// length of the whole text. It never cuts a UTF-8 character in two.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn aspect_describeReturnValue(
    info: *const aspect_info_t,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the C caller passes its running handler's info, and a buffer of `size` bytes.
    unsafe { fill_from_call(info, buffer, size, describe::write_result) }
}

/// Writes `-[Class selector]` or `+[Class selector]` for an address inside a method, also in a
/// stripped binary. For any other address, writes the empty string and returns 0. Subtract one from
/// a return address, which is just past its method if the call never returns.
///
/// Swizzled code keeps the name that it was compiled or added with, and code that several methods
/// share has one of their names. A direct method, a block that is no IMP, and a `.cold` part that
/// GCC split off have none. Without an unwind table only the first byte has one. The first call
/// after any change of methods lists them all, so it is not for signal handlers.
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
    unsafe { fill(buffer, size, |draft| describe::write_address(draft, address.addr())) }
}

/// What a debugger's `po` calls. Gives the object's `debugDescription`, or else its `description`.
/// For nil, for what is no object and for a description that throws, gives what
/// `objrt_describeValue` writes. The text lasts until the next call, on any thread.
// gdb takes a function that has only line tables to return `void`. A naked one has none.
#[unsafe(naked)]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _NSPrintForDebugger(object: id) -> *const c_char {
    arch::with_return_address!(print_for_debugger, 1)
}

extern "C-unwind" fn print_for_debugger(object: id, _caller: usize) -> *const c_char {
    static LAST: Lock<Option<CString>> = Lock::new(None);
    let text = debugger::description(object);
    LAST.lock().insert(text).as_ptr()
}
