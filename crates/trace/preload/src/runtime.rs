//! The part of objrt's C API that the tracer uses. Handles are addresses, held as integers.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::{iter, mem, ptr, slice};

use crate::heap;

pub type Class = usize;
pub type Object = usize;
pub type Method = usize;
pub type Selector = usize;
pub type Info = *mut c_void;
pub type Handler = unsafe extern "C-unwind" fn(Info, *mut c_void);

pub const POSITION_INSTEAD: c_uint = 1;
pub const POSITION_BEFORE: c_uint = 2;
pub const OPTION_IGNORE_HIERARCHY: c_uint = 0x400000;
/// An after hook that also runs as its call is unwound, and catches nothing.
pub const AFTER_OR_ON_UNWIND: c_uint = 0x1000000;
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
        release: Option<unsafe extern "C" fn(*mut c_void)>,
        error: &mut HookError,
    ) -> u64;
    fn aspect_hookMatching(
        pattern: *const c_char,
        options: c_uint,
        handler: Handler,
        context: *mut c_void,
        release: usize,
        error: usize,
    ) -> u64;
    pub fn aspect_getInstance(info: Info) -> Object;
    pub fn aspect_getSelector(info: Info) -> Selector;
    pub fn aspect_getMethodClass(info: Info) -> Class;
    pub fn aspect_setReturnValue(info: Info, value: *const u8);
    pub fn aspect_invokeOriginal(info: Info);
    pub fn aspect_getArgumentCount(info: Info) -> c_uint;
    pub fn aspect_getReturnType(info: Info) -> *const c_char;
    pub fn aspect_getStackPointer(info: Info) -> usize;
    pub fn aspect_isTailCall(info: Info) -> u8;
    pub fn aspect_isUnwinding(info: Info) -> u8;
    pub fn aspect_describeArgument(
        info: Info,
        index: c_uint,
        to: *mut c_char,
        size: usize,
    ) -> usize;
    pub fn aspect_describeReturnValue(info: Info, to: *mut c_char, size: usize) -> usize;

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
    pub fn sel_getName(selector: Selector) -> *const c_char;
    pub fn sel_registerName(name: *const c_char) -> Selector;
    pub fn objc_lookUpClass(name: *const c_char) -> Class;
    pub fn class_getSuperclass(class: Class) -> Class;
    pub fn method_getTypeEncoding(method: Method) -> *const c_char;
    pub fn objc_retain(object: Object) -> Object;
    pub fn objc_release(object: Object);
    fn objc_msgSend();
    fn objc_autoreleasePoolPush() -> usize;
    fn objc_autoreleasePoolPop(pool: usize);
    fn objrt_try(body: unsafe extern "C-unwind" fn(*mut c_void), context: *mut c_void) -> Object;
    pub fn objrt_describeType(
        encoding: *const c_char,
        name: *const c_char,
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
    pub fn new(text: &CStr) -> Option<Pattern> {
        // SAFETY: the text is a C string.
        let pattern = unsafe { objrt_patternCreate(text.as_ptr()) };
        heap::show_to_leak_checker(pattern);
        (pattern != 0).then_some(Pattern(pattern))
    }

    /// Zero is not tested.
    pub fn matches(&self, class: Class, selector: Selector) -> bool {
        // SAFETY: handles come only from the runtime.
        unsafe { objrt_patternMatches(self.0, class, selector) != 0 }
    }
}

/// The class and its superclasses.
pub fn ancestry(class: Class) -> impl Iterator<Item = Class> {
    // SAFETY: handles come only from the runtime.
    iter::successors(Some(class), |&it| Some(unsafe { class_getSuperclass(it) }))
        .take_while(|&it| it != 0)
}

pub fn own_methods(class: Class) -> Vec<Method> {
    // SAFETY: handles come only from the runtime, which gives a list from `malloc`.
    unsafe { list(|count| class_copyMethodList(class, count)) }
}

pub fn class_name(class: Class) -> Vec<u8> {
    // SAFETY: handles come only from the runtime, and the name is copied at once.
    unsafe { bytes(class_getName(class)).into() }
}

pub fn selector_name(selector: Selector) -> &'static [u8] {
    // SAFETY: handles come only from the runtime, and a selector's name lives for ever.
    unsafe { bytes(sel_getName(selector)) }
}

/// `-[Class selector]`.
pub fn method_name(class: Class, selector: Selector) -> Vec<u8> {
    // SAFETY: handles come only from the runtime.
    let sign = if unsafe { class_isMetaClass(class) } != 0 { b"+[" } else { b"-[" };
    [sign, &class_name(class)[..], b" ", selector_name(selector), b"]"].concat()
}

/// The whole text of a function that writes as `snprintf` does.
pub fn text_of(write: impl Fn(*mut c_char, usize) -> usize) -> String {
    let mut text = vec![0u8; write(ptr::null_mut(), 0) + 1];
    let length = write(text.as_mut_ptr().cast(), text.len());
    String::from_utf8_lossy(&text[..length.min(text.len() - 1)]).into()
}

/// # Safety
/// The method must take a word or nothing, and return a word.
pub unsafe fn send(receiver: Object, name: &CStr, argument: usize) -> usize {
    type Method = unsafe extern "C-unwind" fn(Object, Selector, usize) -> usize;
    // SAFETY: the method takes a word or nothing, and returns a word.
    unsafe {
        let send = mem::transmute::<unsafe extern "C-unwind" fn(), Method>(objc_msgSend);
        send(receiver, sel_registerName(name.as_ptr()), argument)
    }
}

/// Runs `work` in an autorelease pool, and drops any object that it throws.
pub fn in_pool(mut work: impl FnMut()) {
    unsafe extern "C-unwind" fn run(work: *mut c_void) {
        // SAFETY: `in_pool` passes the address of such a reference.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let mut work: &mut dyn FnMut() = &mut work;
    // SAFETY: `run` gets what it expects, and the pool is this thread's.
    unsafe {
        let pool = objc_autoreleasePoolPush();
        objc_release(objrt_try(run, ptr::from_mut(&mut work).cast()));
        objc_autoreleasePoolPop(pool);
    }
}

/// # Safety
/// The handler must expect that context, for as long as the process lasts.
pub unsafe fn hook_matching(
    pattern: &CStr,
    options: c_uint,
    handler: Handler,
    context: usize,
) -> u64 {
    let context = ptr::with_exposed_provenance_mut(context);
    // SAFETY: the pattern is a C string, and the handler gets the context that it expects.
    unsafe { aspect_hookMatching(pattern.as_ptr(), options, handler, context, 0, 0) }
}
