//! Strings, errors, exceptions and boxed values, made through the class methods that every
//! Foundation has. Where the program has no such class, a built-in one serves if there is one.

use std::ffi::CStr;

use smallvec::SmallVec;

use super::strings;
use crate::abi::{Bool, Class, ClassFlags, Id, Object, Sel, Text};
use crate::block::Block;
use crate::dispatch::{Arguments, find_method, send, send_if_implemented};
use crate::encoding::{Kind, Type};
use crate::exception::callbacks::is_kind_named;
use crate::foundation::{StringLayout, Values};
use crate::loader::image::Image;
use crate::memory::{self, Strong};
use crate::model::registry;
use crate::root;
use crate::selector::{Selector, known};
use crate::sys::{OnceBox, OrRecord, Result};

pub struct ByClassName;

/// The program's own class of this name, if it has such a class method.
fn factory(class: &'static CStr, method: Selector) -> Option<Object> {
    let class = registry::find(Text::new(class)).filter(|it| !it.is(ClassFlags::BUILT_IN))?;
    find_method(class.metaclass(), method).map(|_| class.into())
}

/// # Safety
/// The class method must take these arguments, and return an object.
unsafe fn make(class: &'static CStr, method: &'static CStr, arguments: impl Arguments) -> Id {
    let method = Selector::named(method);
    // SAFETY: the method takes these arguments and returns an object.
    unsafe { send(factory(class, method)?, method, arguments) }
}

/// Sends a message only if the object has the method, so that no exception is raised.
///
/// # Safety
/// The method must take no arguments and return an `Option<R>`.
unsafe fn ask<R>(object: Object, selector: Selector) -> Option<R> {
    // SAFETY: the method takes no arguments and returns an `Option<R>`.
    unsafe { send_if_implemented(object, selector, ()) }?
}

fn own_string(text: &CStr) -> Id {
    // SAFETY: the method takes a C string.
    unsafe { make(c"NSString", c"stringWithUTF8String:", (text.as_ptr(),)) }
}

fn own_error(domain: &CStr, code: isize, description: &CStr) -> Id {
    let (description, key) = (own_string(description)?, own_string(c"NSLocalizedDescriptionKey")?);
    // SAFETY: the first method takes two objects, and the second an integer between two objects.
    unsafe {
        let details = make(c"NSDictionary", c"dictionaryWithObject:forKey:", (description, key))?;
        make(c"NSError", c"errorWithDomain:code:userInfo:", (own_string(domain)?, code, details))
    }
}

/// It never dies, so a hook on every `dealloc` can ask for its arguments without running again.
fn empty_array() -> Id {
    static EMPTY: OnceBox<Object> = OnceBox::new();
    if let Some(&array) = EMPTY.get() {
        return Some(array);
    }
    // SAFETY: `new` takes no arguments and returns an object.
    let array = unsafe { make(c"NSArray", c"new", ()) }?;
    Some(*EMPTY.get_or_init(|| Box::new(array)))
}

impl Values for ByClassName {
    fn string(&self, text: &CStr) -> Id {
        own_string(text)
            .or_else(|| root::string::create(text.to_bytes()).or_record()?.autorelease())
    }

    fn error(&self, domain: &CStr, code: isize, description: &CStr) -> Id {
        own_error(domain, code, description)
            .or_else(|| root::error::create(domain, code, description).or_record()?.autorelease())
    }

    fn exception(&self, name: &CStr, reason: &CStr) -> Id {
        let method = Selector::named(c"exceptionWithName:reason:userInfo:");
        let class = factory(c"NSException", method).unwrap_or(root::NS_EXCEPTION.class().into());
        // SAFETY: the method takes three objects and returns one.
        unsafe { send(class, method, (self.string(name), self.string(reason), None::<Object>)) }
    }

    fn describe_exception(&self, thrown: Object) -> Option<String> {
        if !is_kind_named(Text::new(c"NSException"), Some(thrown)) {
            return None;
        }
        // SAFETY: `name` and `reason` return string objects, and `UTF8String` returns a C string.
        let [name, reason] = [c"name", c"reason"].map(|getter| unsafe {
            ask::<Text>(ask::<Object>(thrown, Selector::named(getter))?, known::UTF8_STRING)
        });
        let name = name?;
        Some(reason.map_or_else(|| name.to_string(), |reason| format!("{name}: {reason}")))
    }

    fn string_layout(&self, class: Class) -> Option<StringLayout> {
        strings::layout(class)
    }

    fn tagged_string(&self, value: usize) -> Option<SmallVec<[u8; 8]>> {
        strings::unpack(value)
    }

    fn is_plain_subclass(&self, class: Class) -> bool {
        let Some(root) = class.ancestry().last().filter(|&root| root != class) else {
            return false;
        };
        // A class that was made at run time may be one of Base's, for key-value observing.
        let is_programs =
            |class: Class| ![Image::of(root), Some(Image::Dynamic)].contains(&Image::of(class));
        class.ancestry().take_while(|&it| it != root).all(is_programs)
    }

    unsafe fn boxed(&self, ty: &Type, encoding: &CStr, value: &[u128]) -> Result<Id> {
        let (word, unused_bits) = (value[0] as u64, 64 - 8 * ty.size.clamp(1, 8));
        // SAFETY: the value has the type that is matched, and each method takes what it is given.
        unsafe {
            Ok(match (&ty.kind, ty.size) {
                (Kind::Object | Kind::Class, _) => value.as_ptr().cast::<Id>().read(),
                (Kind::Block, _) => match value.as_ptr().cast::<Option<Block>>().read() {
                    Some(block) => memory::autorelease(block.copy()?.into_raw()),
                    None => None,
                },
                (Kind::Selector, _) => {
                    let name = value.as_ptr().cast::<Option<Sel>>().read();
                    name.and_then(|name| own_string(name.canonical().name().c_str()))
                }
                (Kind::CString, _) => {
                    let text = value.as_ptr().cast::<Option<Text>>().read();
                    text.and_then(|text| own_string(text.c_str()))
                }
                (Kind::Bool, _) => make(c"NSNumber", c"numberWithBool:", (word as Bool,)),
                (Kind::Integer { signed: true }, ..=8) => {
                    let extended = (word << unused_bits).cast_signed() >> unused_bits;
                    make(c"NSNumber", c"numberWithLongLong:", (extended,))
                }
                (Kind::Integer { .. }, ..=8) => {
                    make(c"NSNumber", c"numberWithUnsignedLongLong:", (word,))
                }
                (Kind::Float, 4) => {
                    make(c"NSNumber", c"numberWithFloat:", (f32::from_bits(word as u32),))
                }
                (Kind::Float, 8) => {
                    make(c"NSNumber", c"numberWithDouble:", (f64::from_bits(word),))
                }
                (Kind::Pointer, _) => make(c"NSValue", c"valueWithPointer:", (word,)),
                _ => {
                    let arguments = (value.as_ptr(), encoding.as_ptr());
                    make(c"NSValue", c"valueWithBytes:objCType:", arguments)
                }
            })
        }
    }

    fn new_array(&self, elements: &[Id]) -> Id {
        if elements.is_empty() {
            return memory::retain(empty_array()?);
        }
        // SAFETY: `new` gives an owned object, `null` an unowned one, and `addObject:` takes one.
        unsafe {
            let array = Strong::adopt(make(c"NSMutableArray", c"new", ())?);
            for element in elements {
                let element = element.or_else(|| make(c"NSNull", c"null", ()))?;
                send::<()>(array.get(), known::ADD_OBJECT, (element,));
            }
            Some(array.into_raw())
        }
    }
}
