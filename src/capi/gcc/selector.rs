//! Typed selectors.

use std::ffi::c_uint;

use crate::capi::convert::*;
use crate::capi::*;
use crate::compat::gcc::selectors;
use crate::selector::Selector;

/// A selector that carries types, which a send ignores. Both strings are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_registerTypedName(name: CText, types: CText) -> SEL {
    answer(|| Ok(Some(selectors::intern(Selector::intern(given(name, "selector name")?), types))))
}

/// The types that the selector carries, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_getTypeEncoding(sel: SEL) -> CText {
    sel?.0.types
}

/// The typed selector of this name; NULL if the process has no signature for it, or several.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_getTypedSelector(name: CText) -> SEL {
    selectors::only_typed(name?)
}

/// The untyped selector of this name and each typed one, in a list that ends in NULL; NULL if the
/// name is unknown. Release it with `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn sel_copyTypedSelectorList(
    name: CText,
    outCount: Option<&mut c_uint>,
) -> *mut SEL {
    copy_handles(name.and_then(selectors::find).map(selectors::untyped_and_typed), outCount)
}
