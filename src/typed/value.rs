//! The Rust types that cross into and out of Objective-C, and who owns what as they do.

use std::ffi::{CStr, CString, c_char};
use std::ptr::{self, NonNull};

use super::class::{Class, Selector, with_text};
use super::error::{Error, Result, refuse};
use super::object::{Object, Shared};
use super::pool::autoreleasepool;
use crate::abi::{self, Id, Sel, Text};
use crate::dispatch::send;
use crate::memory::{Strong, birth};
use crate::{root, selector};

/// A type that a struct from [`structure!`](super::structure) can hold.
///
/// # Safety
/// The encoding must give the type's layout, and any bits must be a valid value.
pub unsafe trait Field: Copy + 'static {
    /// Appends the type's encoding.
    fn encode(text: &mut String);
}

/// A [`Field`] that is also passed by value, as any is but an array.
///
/// # Safety
/// `extern "C"` must pass the type as C passes one of its encoding.
pub unsafe trait Plain: Field {}

/// A value or a tuple with no raw pointer in it, which safe code may give to Objective-C.
///
/// # Safety
/// The receiver of such a value must not be able to take any part of it for an unchecked address.
#[diagnostic::on_unimplemented(note = "a raw pointer can be given only by an `unsafe` function")]
pub unsafe trait NoPointer {}

/// How a type travels. Other crates cannot name it, and so cannot add to the conversions.
pub trait Travels {
    type Raw: Copy;
    fn encode(text: &mut String);
}

/// A type that Rust can give, as an argument or as its own method's result.
pub trait IntoObjc: Travels {
    /// The value to pass, and a reference that keeps it valid.
    #[doc(hidden)]
    fn give(self) -> Result<(Self::Raw, Option<Object>)>;
}

/// A type that Rust can receive, as a result or as its own method's argument.
pub trait FromObjc: Travels + Sized {
    /// # Safety
    /// `raw` must be a valid value of a type that fits this one's encoding.
    #[doc(hidden)]
    unsafe fn take(raw: Self::Raw) -> Result<Self>;
}

/// Declares a `#[repr(C)]` struct that can be an argument or a result. It is `Clone` and `Copy`.
/// Its fields are numbers, pointers, arrays and other such structs; a `BOOL` is a `u8`. It matches a
/// C struct by its fields, whatever the names.
///
/// ```
/// objrt::typed::structure! {
///     #[derive(Debug, PartialEq)]
///     pub struct NSRange { pub location: usize, pub length: usize }
/// }
/// ```
///
/// A layout that no encoding can tell is refused, and so is a field that some bits are invalid for:
///
/// ```compile_fail,E0080
/// objrt::typed::structure! { #[repr(packed)] struct Header { tag: u8, size: u64 } }
/// ```
/// ```compile_fail,E0277
/// objrt::typed::structure! { struct Flag { is_set: bool } }
/// ```
/// ```compile_fail,E0308
/// objrt::typed::structure! { #[cfg(false)] struct Flag { is_set: u8 } }
/// #[derive(Clone, Copy)]
/// struct Flag { is_set: bool }
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __structure {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $doc:literal])* $field_visibility:vis $field:ident: $type:ty),+ $(,)?
        }
    )+) => {$(
        $(#[$attribute])*
        #[repr(C)]
        #[derive(Clone, Copy)]
        $visibility struct $name { $($(#[doc = $doc])* $field_visibility $field: $type),+ }

        // An attribute can change the layout, or leave the name to another struct.
        const _: () = {
            use ::core::mem::offset_of;
            #[repr(C)]
            #[allow(dead_code, non_snake_case)]
            struct __AsEncoded { $($field: $type),+ }
            let _ = |mut it: $name| {
                let $name { $($field: _),+ } = it;
                $(let _: *mut $type = &raw mut it.$field;)+
            };
            ::core::assert!(
                ::core::mem::align_of::<$name>() == ::core::mem::align_of::<__AsEncoded>()
                    && ::core::mem::size_of::<$name>() == ::core::mem::size_of::<__AsEncoded>()
                    $(&& offset_of!($name, $field) == offset_of!(__AsEncoded, $field))+,
                "an encoding cannot tell of a packed or over-aligned struct"
            );
        };

        // SAFETY: the struct has C's layout, and its fields are all `Field`s.
        unsafe impl $crate::typed::Field for $name {
            fn encode(text: &mut ::std::string::String) {
                text.push_str(::core::concat!("{", ::core::stringify!($name), "="));
                $(<$type as $crate::typed::Field>::encode(text);)+
                text.push('}');
            }
        }
        // SAFETY: the struct is `repr(C)`.
        unsafe impl $crate::typed::Plain for $name {}
        // SAFETY: no field has a pointer. With `for`, a bound that fails is no error.
        unsafe impl $crate::typed::NoPointer for $name
        where $(for<'a> $type: $crate::typed::NoPointer),+ {}
    )+};
}

#[doc(inline)]
pub use __structure as structure;

macro_rules! plain {
    ($($(<$parameter:ident>)? for $type:ty = $encoding:literal),*) => {$(
        // SAFETY: this is the type's encoding, and any bits are a value of it.
        unsafe impl$(<$parameter: 'static>)? Field for $type {
            fn encode(text: &mut String) {
                text.push_str($encoding);
            }
        }
        // SAFETY: the type is one of C's own.
        unsafe impl$(<$parameter: 'static>)? Plain for $type {}
    )*};
}

plain!(for i8 = "c", for i16 = "s", for i32 = "i", for i64 = "q", for isize = "q", for f32 = "f");
plain!(for u8 = "C", for u16 = "S", for u32 = "I", for u64 = "Q", for usize = "Q", for f64 = "d");
plain!(<T> for *const T = "^v", <T> for *mut T = "^v");

// SAFETY: an array has C's layout, and its elements are `Field`s.
unsafe impl<T: Field, const N: usize> Field for [T; N] {
    fn encode(text: &mut String) {
        const { assert!(N > 0, "C has no empty arrays") };
        text.push_str(&format!("[{N}"));
        T::encode(text);
        text.push(']');
    }
}

macro_rules! no_pointer {
    ($($type:ty),*) => {$(
        // SAFETY: it is no address, or the address of something that is kept valid.
        unsafe impl NoPointer for $type {}
    )*};
}

no_pointer!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, bool, ());
no_pointer!(
    Object, &Object, Shared, &Shared, Class, Selector, &str, String, &String, &CStr, CString
);

// SAFETY: no element has a pointer.
unsafe impl<T: NoPointer, const N: usize> NoPointer for [T; N] {}
// SAFETY: it is such a value, or nil.
unsafe impl<T: NoPointer> NoPointer for Option<T> {}

impl<T: Plain> Travels for T {
    type Raw = T;
    fn encode(text: &mut String) {
        <T as Field>::encode(text);
    }
}

impl<T: Plain> IntoObjc for T {
    fn give(self) -> Result<(T, Option<Object>)> {
        Ok((self, None))
    }
}

impl<T: Plain> FromObjc for T {
    unsafe fn take(raw: T) -> Result<T> {
        Ok(raw)
    }
}

macro_rules! travels {
    ($encoding:literal as $raw:ty: $($type:ty),*) => {$(
        impl Travels for $type {
            type Raw = $raw;
            fn encode(text: &mut String) {
                text.push($encoding);
            }
        }
    )*};
}

travels!('v' as (): ());
travels!('B' as u8: bool);

impl IntoObjc for () {
    fn give(self) -> Result<((), Option<Object>)> {
        Ok(((), None))
    }
}

impl FromObjc for () {
    unsafe fn take((): ()) -> Result<()> {
        Ok(())
    }
}

impl IntoObjc for bool {
    fn give(self) -> Result<(u8, Option<Object>)> {
        Ok((self.into(), None))
    }
}

impl FromObjc for bool {
    unsafe fn take(raw: u8) -> Result<bool> {
        Ok(raw != 0)
    }
}

/// Lets Rust give each type, and an `Option` of it.
macro_rules! give {
    ($encoding:literal as $raw:ty: $($type:ty => |$value:ident| $give:expr),* $(,)?) => {$(
        travels!($encoding as Option<$raw>: $type, Option<$type>);

        impl IntoObjc for $type {
            fn give(self) -> Result<(Option<$raw>, Option<Object>)> {
                let $value = self;
                $give
            }
        }

        impl IntoObjc for Option<$type> {
            fn give(self) -> Result<(Option<$raw>, Option<Object>)> {
                self.map_or(Ok((None, None)), IntoObjc::give)
            }
        }
    )*};
}

give!('@' as abi::Object:
    Object => |object| Ok((Some(object.as_raw()), Some(object))),
    &Object => |object| object.clone().give(),
    Shared => |object| Object::clone(&object).give(),
    &Shared => |object| Object::clone(object).give(),
    &str => |text| new_string(text)?.give(),
    String => |text| text.as_str().give(),
    &String => |text| text.as_str().give(),
);
give!('#' as abi::Object: Class => |class| Ok((Some(class.0.into()), None)));
give!(':' as Sel: Selector => |selector| Ok((Some(selector.0.into()), None)));
give!('*' as NonNull<c_char>: &CStr => |text| copy_c_string(text), CString => |text| copy_c_string(&text));

/// Lets Rust receive each type, and an `Option` of it.
macro_rules! take {
    ($($type:ty => |$raw:ident| $take:expr),* $(,)?) => {$(
        impl FromObjc for $type {
            unsafe fn take(raw: Self::Raw) -> Result<Self> {
                let Some($raw) = raw else { refuse!("got nil, which needs an Option") };
                $take
            }
        }

        impl FromObjc for Option<$type> {
            unsafe fn take(raw: Self::Raw) -> Result<Self> {
                // SAFETY: the two types have one encoding.
                raw.map(|_| unsafe { <$type>::take(raw) }).transpose()
            }
        }
    )*};
}

take!(
    // SAFETY: the caller gives a live object, which was sent or returned to this thread.
    Object => |object| unsafe { Object::retain(object) },
    String => |object| autoreleasepool(|| string_in(object)),
    Class => |object| match object.as_class() {
        Some(class) => Ok(Class::new(class)),
        None => refuse!("got an instance of {}, not a class", object.class().visible()),
    },
    Selector => |name| Ok(Selector(name.canonical())),
    // SAFETY: the caller gives a C string.
    CString => |text| Ok(unsafe { CStr::from_ptr(text.as_ptr()) }.into()),
);

fn new_string(text: &str) -> Result<Object> {
    with_text(text, |text| {
        autoreleasepool(|| match root::string::autoreleased(text.bytes()) {
            // SAFETY: the string has just been made.
            Some(string) => unsafe { Object::retain(string) },
            None => refuse!("a string could not be made"),
        })
    })
}

/// The text of an `NSString`. Asking for it may autorelease and throw.
pub(super) fn string_in(object: abi::Object) -> Result<String> {
    const UTF8_ENCODING: usize = 4;
    if !object.class().ancestry().any(|it| it.name.bytes() == b"NSString") {
        refuse!("got an instance of {}, not a string", object.class().visible());
    }
    let named = selector::Selector::named;
    // SAFETY: these are methods of `NSString`, with their types.
    let (text, length): (Option<Text>, usize) = unsafe {
        let length = send(object, named(c"lengthOfBytesUsingEncoding:"), (UTF8_ENCODING,));
        (send(object, named(c"UTF8String"), ()), length)
    };
    match text.as_ref().map(|text| str::from_utf8(text.bytes())) {
        Some(Ok(text)) if text.len() >= length => Ok(text.into()),
        _ => refuse!("got a string with a zero or with invalid Unicode in it"),
    }
}

/// The copy is inside an object, so that a pool can keep it as it keeps any result.
fn copy_c_string(text: &CStr) -> Result<(Option<NonNull<c_char>>, Option<Object>)> {
    let (class, size) = (root::NS_OBJECT.class(), text.count_bytes() + 1);
    let holder = birth::create(class, size).map_err(|error| Error::refusal(error.0))?;
    // SAFETY: the object is new, and has `size` bytes after its ivars, which last as long as it does.
    unsafe {
        let copy = holder.as_ptr::<c_char>().add(class.instance_size());
        ptr::copy_nonoverlapping(text.as_ptr(), copy, size);
        Ok((NonNull::new(copy), Some(Object::new(Strong::adopt(holder)))))
    }
}

/// Takes over the reference that came with a result.
///
/// # Safety
/// `raw` must be an object or nil, to which the caller owns a reference.
pub(super) unsafe fn adopt<Raw>(raw: &Raw) -> Option<Object> {
    // SAFETY: an object travels as an `Id`, and the caller gives up its reference.
    unsafe { Some(Object::new(Strong::adopt(std::mem::transmute_copy::<Raw, Id>(raw)?))) }
}
