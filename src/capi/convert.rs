//! Conversions that many entry points share.

use std::ffi::{c_char, c_uint};
use std::ptr;

use super::{BOOL, CText, SEL, Text, id};
use crate::memory::weak::Weak;
use crate::selector::Selector;
use crate::sys::{Error, OrRecord, Result, refusal};

/// Refuses a null argument by name.
#[inline]
pub fn given<T>(argument: Option<T>, name: &str) -> Result<T> {
    #[cold]
    #[inline(never)]
    fn missing(name: &str) -> Error {
        refusal!("the {name} is NULL")
    }
    argument.ok_or_else(|| missing(name))
}

#[inline]
pub fn selector(name: SEL) -> Result<Selector> {
    given(name, "selector").map(|name| name.canonical())
}

/// The result; or zero, with the reason recorded.
#[inline]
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

/// Zeroed memory from `malloc`, or null with the reason recorded.
pub fn allocate(size: usize) -> *mut u8 {
    // SAFETY: `calloc` has no preconditions.
    let memory = unsafe { libc::calloc(1, size) };
    if memory.is_null() {
        refusal!("no memory for a copy of {size} bytes").record();
    }
    memory.cast()
}

/// A list for the caller to `free`, ending in a zeroed element, with `spare` bytes after that; or
/// null for no items.
pub fn copy_list_with<T>(items: Vec<T>, spare: usize, count: Option<&mut c_uint>) -> *mut T {
    let size = size_of::<T>() * (items.len() + 1) + spare;
    let list: *mut T = if items.is_empty() { ptr::null_mut() } else { allocate(size).cast() };
    let items = if list.is_null() { Vec::new() } else { items };
    if let Some(count) = count {
        *count = items.len() as c_uint;
    }
    for (index, item) in items.into_iter().enumerate() {
        // SAFETY: the list was allocated with room for every item.
        unsafe { list.add(index).write(item) };
    }
    list
}

pub fn copy_list<T>(items: Vec<T>, count: Option<&mut c_uint>) -> *mut T {
    copy_list_with(items, 0, count)
}

/// A list of handles for the caller to `free`, ending in null; or null for no items.
pub fn copy_handles<T>(items: Option<Vec<T>>, count: Option<&mut c_uint>) -> *mut Option<T> {
    copy_list(items.unwrap_or_default().into_iter().map(Some).collect(), count)
}

/// A C string for the caller to `free`.
pub fn copy_text(bytes: Option<&[u8]>) -> *mut c_char {
    // SAFETY: the call reads no more than the slice.
    bytes.map_or(ptr::null_mut(), |bytes| unsafe {
        libc::strndup(bytes.as_ptr().cast(), bytes.len())
    })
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

/// Fills a buffer as `snprintf` does, with whole characters, and gives the length of all the text.
///
/// # Safety
/// `buffer` must be null or have room for `size` bytes.
pub unsafe fn fill_cut_text(text: &str, buffer: *mut c_char, size: usize) -> usize {
    if !buffer.is_null() && size > 0 {
        let length = text.floor_char_boundary(size - 1);
        // SAFETY: the caller's buffer has `size` bytes, which is more than `length`.
        unsafe {
            buffer.copy_from(text.as_ptr().cast(), length);
            buffer.add(length).write(0);
        }
    }
    text.len()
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
    let texts = || rows.iter().flatten();
    let spare = texts().map(|text| text.len() + 1).sum();
    let list = copy_list_with(vec![[ptr::null(); N]; rows.len()], spare, count);
    if list.is_null() {
        return list;
    }
    let mut next = list.wrapping_add(rows.len() + 1).cast::<u8>();
    for (index, text) in texts().enumerate() {
        // SAFETY: the spare bytes are zeroed, and have room for every string and its end.
        unsafe {
            next.copy_from_nonoverlapping(text.as_ptr(), text.len());
            list.cast::<*const u8>().add(index).write(next);
            next = next.add(text.len() + 1);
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
