//! `objc.h`: selectors, and the last error.

use super::convert::*;
use super::*;
use crate::memory::ivar;
use crate::selector::Selector;

/// Why this thread's last failed call failed, or NULL if none has. Valid until the next one fails.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_lastError() -> CText {
    // SAFETY: the header tells the C caller that the string lasts only until the next failure.
    unsafe { crate::sys::last_error() }
}

/// The one selector of this name. The name is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_registerName(name: CText) -> SEL {
    answer(|| Ok(Some(Selector::intern(given(name, "selector name")?).into())))
}

/// Another name for `sel_registerName`: the one selector of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_getUid(name: CText) -> SEL {
    // SAFETY: the C caller's name is NULL or a C string.
    unsafe { sel_registerName(name) }
}

/// The selector's name, which lives for ever; `<null selector>` for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_getName(sel: SEL) -> CText {
    text_or(sel.map(|sel| sel.canonical().name()), c"<null selector>")
}

/// Whether two selectors have one name. Compiled code has several pointers for a name, so use this
/// and not `==` on a `_cmd` or a `@selector`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_isEqual(lhs: SEL, rhs: SEL) -> BOOL {
    (lhs.map(|sel| sel.canonical()) == rhs.map(|sel| sel.canonical())).into()
}

/// Whether this is a selector that the runtime knows.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_isMapped(sel: SEL) -> BOOL {
    sel.is_some_and(Selector::is_known).into()
}

/// The name of the object's class; "nil" for nil.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getClassName(obj: id) -> CText {
    text_or(obj.map(|obj| obj.class().name), c"nil")
}

/// Where the extra bytes that the object was allocated with begin.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getIndexedIvars(obj: id) -> *mut std::ffi::c_void {
    obj.map_or(std::ptr::null_mut(), ivar::indexed_ivars)
}
