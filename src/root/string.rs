//! Just enough of `NSString` for literals, descriptions and the reasons of errors. The three kinds
//! differ only in how they hold their bytes.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::hash::{BuildHasher, Hash};
use std::ptr::NonNull;
use std::slice;

use super::define::{Definition, Methods, Zone, methods};
use crate::abi::{Bool, Class, Id, Object, Text, tiny_character};
use crate::dispatch::send;
use crate::factory;
use crate::memory::{self, Native, Payload, Strong};
use crate::model::built_in_class;
use crate::selector::known;
use crate::sys::{HASHER, Lock, Map, OrRecord, Result, refuse};

/// `NSUTF8StringEncoding`. It is an `int`, since that is the type which bindings check for on Linux.
const UTF8_ENCODING: i32 = 4;

built_in_class!(NS_STRING, exported "NSString", size_of::<Class>());
built_in_class!(NS_CONSTANT_STRING, exported "NSConstantString", size_of::<Literal>(), IMMORTAL);
built_in_class!(TINY_STRING, "ObjrtTinyString", size_of::<Class>(), IMMORTAL);
built_in_class!(HEAP_STRING, "ObjrtString", size_of::<Native<HeapText>>());

pub static CLASSES: [Definition; 4] = [
    Definition {
        instance_methods: &[STRING, COPYING],
        class_methods: &[CLASS],
        protocols: &[c"NSCopying"],
        ..Definition::of(&NS_STRING)
    },
    Definition {
        superclass: Some(&NS_STRING),
        instance_methods: &[LITERAL],
        ..Definition::of(&NS_CONSTANT_STRING)
    },
    Definition {
        superclass: Some(&NS_STRING),
        instance_methods: &[TINY],
        ..Definition::of(&TINY_STRING)
    },
    Definition {
        superclass: Some(&NS_STRING),
        instance_methods: &[HEAP],
        ..Definition::of(&HEAP_STRING)
    },
];

/// A `CString` in a fixed layout, which `describe` and debuggers read.
#[repr(C)]
struct HeapText {
    start: NonNull<c_char>,
    length: usize,
}

impl HeapText {
    fn new(text: CString) -> HeapText {
        let length = text.as_bytes().len();
        HeapText { start: NonNull::new(text.into_raw()).expect("an allocation"), length }
    }
}

impl Drop for HeapText {
    fn drop(&mut self) {
        // SAFETY: the pointer is from `into_raw`.
        drop(unsafe { CString::from_raw(self.start.as_ptr()) });
    }
}

impl Payload for HeapText {
    fn class() -> Class {
        HEAP_STRING.class()
    }
}

/// A string literal, as the compiler emits it.
#[repr(C)]
pub struct Literal {
    isa: Class,
    encoding: u32,
    utf16_length: u32,
    size: u32,
    hash: u32,
    data: Option<Text>,
}

const UTF16: u32 = 2;

impl Literal {
    pub const DATA_OFFSET: usize = std::mem::offset_of!(Literal, data);

    /// `data` is `length` code units of UTF-16 or of ASCII.
    pub fn new(isa: Class, data: Text, length: u32, is_utf16: bool) -> Literal {
        let (encoding, size) = if is_utf16 { (UTF16, 2 * length) } else { (0, length) };
        Literal { isa, encoding, utf16_length: length, size, hash: 0, data: Some(data) }
    }

    fn is_utf16(&self) -> bool {
        self.encoding & 3 == UTF16
    }

    fn utf8(&self) -> Option<Cow<'static, [u8]>> {
        let (data, length) = (self.data?.as_ptr(), self.utf16_length as usize);
        // SAFETY: the data is that many code units, or `size` bytes.
        Some(unsafe {
            if self.is_utf16() {
                String::from_utf16_lossy(slice::from_raw_parts(data.cast(), length))
                    .into_bytes()
                    .into()
            } else {
                slice::from_raw_parts(data.cast(), self.size as usize).into()
            }
        })
    }
}

/// A C string ends at the first zero.
pub(super) fn to_c_string(bytes: impl Into<Vec<u8>>) -> CString {
    CString::new(bytes.into().split(|&byte| byte == 0).next().unwrap_or_default())
        .unwrap_or_default()
}

pub fn create(bytes: impl Into<Vec<u8>>) -> Result<Strong> {
    Native::create(HeapText::new(to_c_string(bytes)))
}

/// The Foundation's kind, if one is loaded.
pub fn autoreleased(bytes: impl Into<Vec<u8>>) -> Id {
    let text = to_c_string(bytes);
    factory::string(&text)
        .or_else(|| Native::create(HeapText::new(text)).or_record()?.autorelease())
}

pub fn hash(value: impl Hash) -> usize {
    HASHER.hash_one(value) as usize
}

/// The bytes of any of these strings. Those of a literal may include zeros.
pub(super) fn utf8(string: &Object) -> Option<Cow<'_, [u8]>> {
    let object = *string;
    let class = object.class();
    if class == TINY_STRING.class() {
        Some(tiny_bytes(object).into())
    } else if class == NS_CONSTANT_STRING.class() {
        literal(object).utf8()
    } else if class.inherits_from(NS_STRING.class()) {
        // SAFETY: `UTF8String` takes no arguments, and gives a C string that lasts while the string
        // is in use.
        let text = unsafe {
            CStr::from_ptr(send::<Option<Text>>(object, known::UTF8_STRING, ())?.as_ptr())
        };
        Some(text.to_bytes().into())
    } else {
        None
    }
}

/// The C string of a literal that has none of its own. Like the literal, it lives for ever.
fn converted(literal: Object, bytes: impl FnOnce() -> Option<Cow<'static, [u8]>>) -> Option<Text> {
    static CONVERTED: Lock<Map<Object, &CStr>> = Lock::new(Map::with_hasher(HASHER));
    // What follows a zero is kept, since `lengthOfBytesUsingEncoding:` counts it.
    let leak = || {
        let terminated = [&*bytes().unwrap_or_default(), &[0]].concat();
        CStr::from_bytes_until_nul(terminated.leak()).unwrap_or_default()
    };
    Some(Text::new(CONVERTED.lock().entry(literal).or_insert_with(leak)))
}

fn tiny_length(string: Object) -> usize {
    (string.address() >> 3 & 0x1f).min(8)
}

fn tiny_bytes(string: Object) -> Vec<u8> {
    (0..tiny_length(string)).map(|index| tiny_character(string.address(), index)).collect()
}

fn literal(this: Object) -> Literal {
    // SAFETY: an instance is static, and has one of two layouts of at least three words.
    unsafe {
        let [_, second, third] = this.as_ptr::<[usize; 3]>().read();
        // Clang's own layout has an encoding of 0 or 2 here, and a size that follows from the length.
        let (encoding, length, size) = (second as u32, (second >> 32) as u32, third as u32);
        if (encoding, size) == (0, length) || (encoding, size) == (UTF16, length.wrapping_mul(2)) {
            return this.as_ptr::<Literal>().read();
        }
        // With `-fno-constant-cfstrings`, clang emits the address and the size of UTF-8 instead.
        let data = this.as_ptr::<Option<Text>>().add(1).read();
        let mut it =
            Literal { isa: this.class(), encoding: 0, utf16_length: 0, size, hash: 0, data };
        let bytes = it.utf8().unwrap_or_default();
        it.utf16_length = String::from_utf8_lossy(&bytes).encode_utf16().count() as u32;
        it
    }
}

fn is_equal(this: Object, other: Id) -> Bool {
    (other == Some(this)
        || other.as_ref().and_then(utf8).is_some_and(|other| utf8(&this) == Some(other)))
    .into()
}

fn byte_length(this: Object, encoding: i32) -> Result<usize> {
    if encoding != UTF8_ENCODING {
        refuse!("the built-in NSString has only UTF-8, and not encoding {encoding}");
    }
    Ok(utf8(&this).map_or(0, |bytes| bytes.len()))
}

static CLASS: Methods = methods! {
    fn c"stringWithUTF8String:"(_, text: Option<Text>) -> Id {
        create(text?.bytes()).or_record()?.autorelease()
    }
};

static STRING: Methods = methods! {
    fn c"UTF8String"(_) -> Option<Text> { Some(Text::new(c"")) }
    fn c"length"(this) -> usize {
        utf8(&this).map_or(0, |bytes| String::from_utf8_lossy(&bytes).encode_utf16().count())
    }
    fn c"lengthOfBytesUsingEncoding:"(this, encoding: i32) -> usize {
        byte_length(this, encoding).or_record().unwrap_or(0)
    }
    fn c"hash"(this) -> usize { hash(utf8(&this)) }
    fn c"isEqual:"(this, other: Id) -> Bool { is_equal(this, other) }
    fn c"isEqualToString:"(this, other: Id) -> Bool { is_equal(this, other) }
    fn c"description"(this) -> Id { Some(this) }
};

pub(super) static COPYING: Methods = methods! {
    fn c"copyWithZone:"(this, _: Zone) -> Id { memory::retain(this) }
};

static LITERAL: Methods = methods! {
    fn c"length"(this) -> usize { literal(this).utf16_length as usize }
    fn c"UTF8String"(this) -> Option<Text> {
        let literal = literal(this);
        if literal.is_utf16() { converted(this, || literal.utf8()) } else { literal.data }
    }
};

static TINY: Methods = methods! {
    fn c"length"(this) -> usize { tiny_length(this) }
    fn c"UTF8String"(this) -> Option<Text> { converted(this, || Some(tiny_bytes(this).into())) }
};

static HEAP: Methods = methods! {
    fn c".cxx_destruct"(this) {
        // SAFETY: the object is dying, so nothing refers to its state.
        unsafe { Native::<HeapText>::clear(this) }
    }
    fn c"UTF8String"(this) -> Option<Text> {
        // SAFETY: as documented, the result lasts as long as the string.
        Native::<HeapText>::get(&this).map(|text| unsafe { Text::borrow(CStr::from_ptr(text.start.as_ptr())) })
    }
};
