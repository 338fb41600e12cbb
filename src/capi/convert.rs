//! Conversions that many entry points share.

use std::ffi::{c_char, c_uint};
use std::ptr;

use super::{BOOL, CText, SEL, Text, id};
use crate::memory::weak::Weak;
use crate::selector::Selector;
use crate::sys::{Error, OrRecord, Result, null_class, refusal};

/// Refuses a null argument by name.
#[inline]
pub fn given<T>(argument: Option<T>, name: &str) -> Result<T> {
    #[cold]
    #[inline(never)]
    fn missing(name: &str) -> Error {
        if name == "class" { null_class(name) } else { refusal!("the {name} is NULL") }
    }
    argument.ok_or_else(|| missing(name))
}

#[inline]
pub fn selector(name: SEL) -> Result<Selector> {
    given(name, "selector").map(|name| name.canonical())
}

/// The result; or zero, with the reason recorded.
pub fn answer<T: Default>(work: impl FnOnce() -> Result<T>) -> T {
    work().or_record().unwrap_or_default()
}

/// `YES`; or `NO`, with the reason recorded.
#[inline]
pub fn succeeds(work: impl FnOnce() -> Result<()>) -> BOOL {
    work().or_record().is_some().into()
}

pub fn text_or(text: CText, default: &'static std::ffi::CStr) -> CText {
    text.or(Some(Text::new(default)))
}

/// Memory from `malloc`, or null with the reason recorded.
#[inline]
fn allocate(size: usize) -> *mut u8 {
    // SAFETY: `malloc` has no preconditions.
    let memory = unsafe { libc::malloc(size) };
    if memory.is_null() {
        refusal!("no memory for a copy of {} bytes", { size }).record();
    }
    memory.cast()
}

pub fn no_list<T>(count: Option<&mut c_uint>) -> *mut T {
    give(count, 0);
    ptr::null_mut()
}

/// A list for the caller to `free`, with room for `length` items, then a zeroed one, and then
/// `spare` bytes; or null for no items.
fn new_list<T>(length: usize, spare: usize, count: Option<&mut c_uint>) -> *mut T {
    let size = size_of::<T>() * (length + 1) + spare;
    let list: *mut T = if length == 0 { ptr::null_mut() } else { allocate(size).cast() };
    if list.is_null() {
        return no_list(count);
    }
    give(count, length as c_uint);
    // SAFETY: the list has room for one item more than `length`.
    unsafe { list.add(length).write_bytes(0, 1) };
    list
}

/// `place` is given an item's index and the number of items, and says where the item goes.
fn fill_list<T>(
    items: impl ExactSizeIterator<Item = T>,
    place: fn(usize, usize) -> usize,
    count: Option<&mut c_uint>,
) -> *mut T {
    let length = items.len();
    let list = new_list::<T>(length, 0, count);
    if !list.is_null() {
        for (index, item) in (0..length).zip(items) {
            // SAFETY: both callers give a place below `length`, which the list has room for.
            unsafe { list.add(place(index, length)).write(item) };
        }
    }
    list
}

/// A list for the caller to `free`, ending in a zeroed element; or null for no items.
#[inline]
pub fn copy_list<T>(items: impl ExactSizeIterator<Item = T>, count: Option<&mut c_uint>) -> *mut T {
    fill_list(items, |index, _| index, count)
}

/// Like `copy_list`, with the last item first.
#[inline]
pub fn copy_list_reversed<T>(
    items: Option<impl ExactSizeIterator<Item = T>>,
    count: Option<&mut c_uint>,
) -> *mut T {
    let Some(items) = items else { return no_list(count) };
    fill_list(items, |index, length| length - 1 - index, count)
}

/// A list of handles for the caller to `free`, ending in null; or null for no items.
#[inline]
pub fn copy_handles<T>(
    items: Option<impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>>,
    count: Option<&mut c_uint>,
) -> *mut Option<T> {
    let Some(items) = items else { return no_list(count) };
    copy_list(items.into_iter().map(Some), count)
}

/// Writes the bytes and a zero, and gives what follows those.
///
/// # Safety
/// `to` must have room for one more byte than that, apart from `bytes`.
#[inline]
unsafe fn write_text(bytes: &[u8], to: *mut u8) -> *mut u8 {
    // SAFETY: the caller has made that much room.
    unsafe {
        to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        to.add(bytes.len()).write(0);
        to.add(bytes.len() + 1)
    }
}

/// A C string for the caller to `free`.
#[inline]
pub fn copy_text(bytes: Option<&[u8]>) -> *mut c_char {
    let Some(bytes) = bytes else { return ptr::null_mut() };
    let copy = allocate(bytes.len() + 1);
    if !copy.is_null() {
        // SAFETY: the memory is new, and has room for the bytes and their end.
        unsafe { write_text(bytes, copy) };
    }
    copy.cast()
}

/// Fills a buffer as `strncpy` does.
///
/// # Safety
/// `buffer` must be null or have room for `size` bytes.
pub unsafe fn fill_text(bytes: Option<&[u8]>, buffer: *mut c_char, size: usize) {
    let bytes = bytes.unwrap_or_default();
    if !buffer.is_null() {
        // SAFETY: the caller's buffer has `size` bytes.
        unsafe {
            buffer.write_bytes(0, size);
            buffer.copy_from(bytes.as_ptr().cast(), bytes.len().min(size));
        }
    }
}

/// Stores through an optional out-parameter.
pub fn give<T>(out: Option<&mut T>, value: T) {
    if let Some(out) = out {
        *out = value;
    }
}

/// A list of rows of C strings, for the caller to release with one `free`.
pub fn copy_text_rows<const N: usize>(
    rows: &[[&[u8]; N]],
    count: Option<&mut c_uint>,
) -> *mut [*const u8; N] {
    let texts = rows.as_flattened();
    let spare = texts.iter().map(|text| text.len() + 1).sum();
    let list = new_list::<[*const u8; N]>(rows.len(), spare, count);
    if list.is_null() {
        return list;
    }
    let mut next = list.wrapping_add(rows.len() + 1).cast::<u8>();
    for (index, text) in texts.iter().enumerate() {
        // SAFETY: the list has a word for every string, and spare bytes for each and its end.
        unsafe {
            list.cast::<*const u8>().add(index).write(next);
            next = write_text(text, next);
        }
    }
    list
}

/// # Safety
/// `location` must be null, or an aligned word that is used only as a weak variable during `'a`.
#[inline]
pub unsafe fn weak<'a>(location: *mut id) -> Option<&'a Weak> {
    // SAFETY: the caller gave null or an aligned word, which is the layout of a `Weak`.
    given(unsafe { location.cast::<Weak>().as_ref() }, "weak variable").or_record()
}
