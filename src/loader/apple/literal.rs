//! Literals that the compiler leaves for the runtime to finish: strings, `@[]` and `@{}`.

use std::cell::UnsafeCell;
use std::ffi::{CStr, c_uint, c_void};
use std::mem::offset_of;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{ptr, slice};

use super::records::{Literal, Sections};
use crate::abi::{Class, ClassFlags, Id, Text};
use crate::dispatch::{Arguments, find_method, send};
use crate::encoding::{self, Kind};
use crate::loader::gcc::classes::StringLiteral as Utf8Literal;
use crate::memory::{self, pool};
use crate::model::registry;
use crate::root::string;
use crate::selector::Selector;

/// The class pointer of a literal that has not been converted. Nothing reads it.
#[unsafe(export_name = "__CFConstantStringClassReference")]
static UNCONVERTED: [usize; 2] = [0; 2];

/// Where the class of literals expects to find their characters, which tells its layout.
fn data_offset(class: Class) -> Option<usize> {
    if class.is(ClassFlags::BUILT_IN) {
        return Some(string::Literal::DATA_OFFSET);
    }
    let kind = |types: &Text| encoding::parse_type(types.bytes()).map(|(ty, _)| ty.kind);
    let pointers =
        class.ivars().filter(|it| matches!(kind(&it.types), Ok(Kind::CString | Kind::Pointer)));
    Some(pointers.last()?.offset)
}

/// Makes each literal an instance of `NSConstantString`, in the layout that this class declares.
pub fn convert_strings(sections: &Sections) {
    let literals = sections.strings.as_slice();
    let class = literals.first().and_then(|_| registry::find(Text::new(c"NSConstantString")));
    let Some((class, data_offset)) = class.map(|class| (class, data_offset(class))) else { return };
    for place in literals.iter().map(UnsafeCell::get) {
        // SAFETY: the image's code has not run, and each layout fits in the compiler's.
        unsafe {
            let it = place.read();
            match data_offset {
                Some(string::Literal::DATA_OFFSET) => {
                    let new = string::Literal::new(class, it.data, it.length as u32, it.is_utf16());
                    place.cast::<string::Literal>().write(new);
                }
                Some(UTF8_DATA_OFFSET) => place.cast::<Utf8Literal>().write(as_utf8(class, &it)),
                _ => place.cast::<Class>().write(class),
            }
        }
    }
}

const UTF8_DATA_OFFSET: usize = offset_of!(Utf8Literal, text);

fn as_utf8(isa: Class, literal: &Literal) -> Utf8Literal {
    let (mut text, mut length) = (literal.data, literal.length);
    if literal.is_utf16() {
        // SAFETY: the data is that many code units.
        let units = unsafe { slice::from_raw_parts(literal.data.as_ptr().cast(), literal.length) };
        let bytes = (String::from_utf16_lossy(units) + "\0").into_bytes().leak();
        text = Text::new(CStr::from_bytes_until_nul(bytes).unwrap_or_default());
        length = bytes.len() - 1;
    }
    Utf8Literal { isa, text: Some(text), length: length as c_uint }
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
    let method = Selector::named(method);
    if find_method(class.metaclass(), method).is_some() {
        pool::scoped(|| {
            // SAFETY: the method takes these arguments and returns an object.
            let made = unsafe { send::<Id>(class.into(), method, arguments) };
            if let Some(made) = made.and_then(memory::retain) {
                variable.store(made.as_ptr(), Release);
            }
        });
    }
}
