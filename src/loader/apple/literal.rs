//! Literals that the compiler leaves for the runtime to finish: strings, `@[]` and `@{}`.

use std::ffi::{CStr, c_uint, c_void};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{ptr, slice};

use super::records::{Literal, Sections};
use crate::abi::{Class, ClassFlags, Id, Text};
use crate::dispatch::{Arguments, find_method, send};
use crate::loader::{Abi, gcc};
use crate::memory::{self, pool};
use crate::model::registry;
use crate::root::string;
use crate::selector::Selector;

/// The class pointer of a literal that has not been converted. Nothing reads it.
#[unsafe(export_name = "__CFConstantStringClassReference")]
static UNCONVERTED: [usize; 2] = [0; 2];

/// Makes each literal an instance of `NSConstantString`, in the layout that this class expects.
pub fn convert_strings(sections: &Sections) {
    let Some(class) = registry::find(Text::new(c"NSConstantString")) else { return };
    for literal in sections.strings.as_slice() {
        let place = literal.get();
        // SAFETY: the image's code has not run, and each layout fits in the compiler's.
        unsafe {
            match Abi::of(class) {
                Some(Abi::Gcc) => {
                    place.cast::<gcc::classes::StringLiteral>().write(as_utf8(class, &*place))
                }
                _ if Abi::of(class) == Some(Abi::Gnustep2) || class.is(ClassFlags::BUILT_IN) => {
                    let Literal { data, length, .. } = *place;
                    let is_utf16 = (*place).is_utf16();
                    place.cast::<string::Literal>().write(string::Literal::new(
                        class,
                        data,
                        length as u32,
                        is_utf16,
                    ));
                }
                _ => place.cast::<Class>().write(class),
            }
        }
    }
}

fn as_utf8(isa: Class, literal: &Literal) -> gcc::classes::StringLiteral {
    let (mut text, mut length) = (literal.data, literal.length);
    if literal.is_utf16() {
        // SAFETY: the data is that many code units.
        let units = unsafe { slice::from_raw_parts(literal.data.as_ptr().cast(), literal.length) };
        let bytes = (String::from_utf16_lossy(units) + "\0").into_bytes().leak();
        text = Text::new(CStr::from_bytes_until_nul(bytes).unwrap_or_default());
        length = bytes.len() - 1;
    }
    gcc::classes::StringLiteral { isa, text: Some(text), length: length as c_uint }
}

#[unsafe(export_name = "__NSArray0__")]
static EMPTY_ARRAY: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

#[unsafe(export_name = "__NSDictionary0__")]
static EMPTY_DICTIONARY: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

/// Compiled code reads `@[]` and `@{}` from variables. They are made as other such literals are.
pub fn make_empty_collections() {
    let nothing = ptr::null::<Id>();
    // SAFETY: the first method takes an array and a count, and the second two arrays and a count.
    unsafe {
        make(&EMPTY_ARRAY, c"NSArray", c"arrayWithObjects:count:", (nothing, 0usize));
        let method = c"dictionaryWithObjects:forKeys:count:";
        make(&EMPTY_DICTIONARY, c"NSDictionary", method, (nothing, nothing, 0usize));
    }
}

/// # Safety
/// The class method must take these arguments, and return an object.
unsafe fn make(
    variable: &AtomicPtr<c_void>,
    class: &'static CStr,
    method: &'static CStr,
    arguments: impl Arguments,
) {
    let class = variable.load(Acquire).is_null().then(|| registry::find(Text::new(class)));
    let Some(class) = class.flatten() else { return };
    let method = Selector::intern_static(Text::new(method));
    if find_method(class.metaclass(), method).is_some() {
        pool::scoped(|| {
            // SAFETY: the method takes these arguments and returns an object.
            let made = unsafe { send::<Id>(class.into(), method, arguments) };
            made.and_then(memory::retain).inspect(|it| variable.store(it.as_ptr(), Release));
        });
    }
}
