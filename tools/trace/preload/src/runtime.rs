//! The part of objrt's C API that the tracer uses. Handles are addresses, held as integers.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::slice;

pub type Class = usize;
pub type Method = usize;
pub type Selector = usize;
pub type Info = *mut c_void;
pub type Handler = unsafe extern "C-unwind" fn(Info, *mut c_void);

pub const POSITION_INSTEAD: c_uint = 1;
pub const POSITION_BEFORE: c_uint = 2;
pub const OPTION_IGNORE_HIERARCHY: c_uint = 0x400000;
pub const OPTION_VARIADIC: c_uint = 0x800000;
pub const ERROR_BLACKLISTED: c_int = 0;

#[repr(C)]
pub struct HookError {
    pub code: c_int,
    pub message: [c_char; 252],
}

unsafe extern "C-unwind" {
    pub fn aspect_hookClass(
        class: Class,
        selector: Selector,
        options: c_uint,
        handler: Handler,
        context: *mut c_void,
        release: unsafe extern "C" fn(*mut c_void),
        error: &mut HookError,
    ) -> u64;
    pub fn aspect_invokeOriginal(info: Info);
    pub fn aspect_getArgumentCount(info: Info) -> c_uint;
    pub fn aspect_getArgumentType(info: Info, index: c_uint) -> *const c_char;
    pub fn aspect_getReturnType(info: Info) -> *const c_char;
    pub fn aspect_getArgument(info: Info, index: c_uint, value: *mut u8) -> u8;
    pub fn aspect_getReturnValue(info: Info, value: *mut u8);

    fn objrt_patternCreate(text: *const c_char) -> usize;
    fn objrt_patternMatches(pattern: usize, class: Class, selector: Selector) -> u8;
    pub fn objrt_onClassRegistered(callback: unsafe extern "C" fn(Class, usize), _: usize) -> u8;
    pub fn objrt_onMethodAdded(
        callback: unsafe extern "C" fn(Class, Method, usize),
        _: usize,
    ) -> u8;
    pub fn objc_copyClassList(count: &mut c_uint) -> *mut Class;
    pub fn object_getClass(object: usize) -> Class;
    pub fn class_getName(class: Class) -> *const c_char;
    pub fn class_isMetaClass(class: Class) -> u8;
    pub fn class_copyMethodList(class: Class, count: &mut c_uint) -> *mut Method;
    pub fn method_getName(method: Method) -> Selector;
    pub fn method_getNumberOfArguments(method: Method) -> c_uint;
    pub fn sel_getName(selector: Selector) -> *const c_char;
    pub fn NSGetSizeAndAlignment(
        encoding: *const c_char,
        size: &mut usize,
        alignment: *mut usize,
    ) -> *const c_char;
    pub fn objrt_describeValue(
        encoding: *const c_char,
        value: *const u8,
        buffer: *mut c_char,
        size: usize,
    ) -> usize;
}

/// # Safety
/// `text` must be null, or a C string that outlives the result.
pub unsafe fn bytes<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: it is not null, so the caller gave a C string that outlives the result.
    if text.is_null() { b"" } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

/// # Safety
/// `copy` must behave as the runtime's `copy...List` functions do.
pub unsafe fn list(copy: impl FnOnce(&mut c_uint) -> *mut usize) -> Vec<usize> {
    let mut count = 0;
    let start = copy(&mut count);
    if start.is_null() {
        return Vec::new();
    }
    // SAFETY: the list has that many entries, and is ours to free.
    unsafe {
        let handles = slice::from_raw_parts(start, count as usize).to_vec();
        libc::free(start.cast());
        handles
    }
}

pub fn classes() -> Vec<Class> {
    // SAFETY: `objc_copyClassList` gives a list from `malloc`, and its length.
    unsafe { list(|count| objc_copyClassList(count)) }
}

/// It is never freed.
pub struct Pattern(usize);

impl Pattern {
    pub fn new(text: &str) -> Option<Pattern> {
        // SAFETY: the text is a C string.
        let pattern = unsafe { objrt_patternCreate(CString::new(text).ok()?.as_ptr()) };
        (pattern != 0).then_some(Pattern(pattern))
    }

    /// Zero is not tested.
    pub fn matches(&self, class: Class, selector: Selector) -> bool {
        // SAFETY: handles come only from the runtime.
        unsafe { objrt_patternMatches(self.0, class, selector) != 0 }
    }
}
