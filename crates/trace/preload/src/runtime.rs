//! objrt's C API, and the forms in which the tracer uses it.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::{mem, ptr};

pub use objrt_sys::*;

use crate::{heap, lifetime, tables};

pub type Info = *mut aspect_info_t;
pub type Handler = unsafe extern "C-unwind" fn(Info, *mut c_void);

/// An after hook that also runs as its call is unwound, and catches nothing.
pub const AFTER_OR_ON_UNWIND: c_uint = AspectPositionAfter | AspectOptionOnUnwind;

/// # Safety
/// The pointer must be null, or a C string that outlives the result.
pub unsafe fn bytes<'a>(pointer: *const c_char) -> &'a [u8] {
    // SAFETY: it is null, or a C string that lives long enough.
    unsafe { text(pointer) }.to_bytes()
}

pub struct Pattern(&'static objrt_pattern_t);

impl Pattern {
    pub fn new(text: &CStr) -> Option<Pattern> {
        // SAFETY: the text is a C string, and the pattern is never freed.
        let pattern = unsafe { objrt_patternCreate(text.as_ptr()).as_ref() }?;
        heap::show_to_leak_checker(ptr::from_ref(pattern).addr());
        Some(Pattern(pattern))
    }

    /// A part that is not given is not tested.
    pub fn matches(&self, class: Option<Class>, selector: Option<Sel>) -> bool {
        // SAFETY: all three are the runtime's.
        unsafe { objrt_patternMatches(self.0, class, selector) != 0 }
    }
}

/// `-[Class selector]`.
pub fn method_name(class: Class, selector: Sel) -> Vec<u8> {
    let sign = if class.is_metaclass() { b"+[" } else { b"-[" };
    [sign, class.name().to_bytes(), b" ", selector.name().to_bytes(), b"]"].concat()
}

/// The whole text of a function that writes as `snprintf` does.
pub fn text_of(write: impl Fn(*mut c_char, usize) -> usize) -> String {
    let mut text = vec![0u8; write(ptr::null_mut(), 0) + 1];
    let length = write(text.as_mut_ptr().cast(), text.len());
    String::from_utf8_lossy(&text[..length.min(text.len() - 1)]).into()
}

/// # Safety
/// The receiver must be alive. The method must take a pointer or nothing, and return `R`, a pointer.
pub unsafe fn send<R>(receiver: Option<Id>, name: &CStr, argument: *const c_char) -> R {
    type Callee<R> = unsafe extern "C-unwind" fn(Option<Id>, Sel, *const c_char) -> R;
    // SAFETY: the method has these types, or ignores the argument.
    unsafe {
        let send = mem::transmute::<unsafe extern "C-unwind" fn(), Callee<R>>(objc_msgSend);
        send(receiver, Sel::named(name), argument)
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
        objc_release(objrt_try(Some(run), ptr::from_mut(&mut work).cast()));
        objc_autoreleasePoolPop(pool);
    }
}

/// Installs a hook by `install`, which gives its token, so that it goes when an attached tracer does.
/// The hook's `release` callback must call `lifetime::release_hook`.
pub fn add_hook(install: impl FnOnce() -> u64) -> bool {
    lifetime::count_hook();
    let token = install();
    if token == 0 {
        lifetime::release_hook(ptr::null_mut());
    } else if lifetime::tracer().is_none_or(|tracer| tracer.settings.is_attached) {
        tables::lock().tokens.push(token);
    }
    token != 0
}

/// # Safety
/// The handler must expect that context, for as long as the process lasts.
pub unsafe fn hook_matching(pattern: &CStr, options: c_uint, handler: Handler, context: usize) {
    let (pattern, context) = (pattern.as_ptr(), ptr::with_exposed_provenance_mut(context));
    // SAFETY: the pattern is a C string, and the handler gets the context that it expects.
    add_hook(|| unsafe {
        let release = Some(lifetime::release_hook as _);
        aspect_hookMatching(pattern, options, Some(handler), context, release, ptr::null_mut())
    });
}
