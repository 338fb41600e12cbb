//! Patterns for methods.

use crate::capi::convert::*;
use crate::capi::*;
use crate::pattern::Pattern;

/// A pattern that has been parsed.
pub struct objrt_pattern_t(Pattern);

/// Parses a pattern such as `-[NS*Array add*]`. Gives NULL if it is malformed, and then
/// `objrt_lastError` has the offset of the fault.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_patternCreate(text: CText) -> Option<Box<objrt_pattern_t>> {
    answer(|| Ok(Some(Box::new(objrt_pattern_t(Pattern::parse(given(text, "pattern")?.bytes())?)))))
}

/// Whether the class's own name and kind, and the selector, match. For a class method, pass the
/// metaclass. A class or a selector that is NULL is not tested.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_patternMatches(
    pattern: Option<&objrt_pattern_t>,
    cls: Class,
    sel: SEL,
) -> BOOL {
    answer(|| {
        let pattern = &given(pattern, "pattern")?.0;
        let has_selector = sel.is_none_or(|it| pattern.has_selector(it.canonical()));
        Ok((has_selector && cls.is_none_or(|it| pattern.has_class(it))).into())
    })
}

/// Frees a pattern, or does nothing for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objrt_patternFree(pattern: Option<Box<objrt_pattern_t>>) {
    drop(pattern);
}
