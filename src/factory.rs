//! Makes autoreleased objects through the class methods that every Foundation has. Classes are found
//! by name, so that the program gets its own kind.

use std::ffi::CStr;

use crate::abi::{Class, ClassFlags, Id, Object, Text};
use crate::dispatch::{Arguments, send_if_implemented};
use crate::model::registry;
use crate::selector::Selector;

/// # Safety
/// Any such class method must take these arguments, and return an object.
unsafe fn ask(class: Class, method: &'static CStr, arguments: impl Arguments) -> Id {
    // SAFETY: the method takes these arguments and returns an object.
    unsafe { send_if_implemented(class.into(), Selector::named(method), arguments) }?
}

/// Gives nothing unless the program has a class of that name, with that method.
///
/// # Safety
/// The class method must take these arguments, and return an object.
pub unsafe fn make(class: &'static CStr, method: &'static CStr, arguments: impl Arguments) -> Id {
    let class = registry::find(Text::new(class)).filter(|it| !it.is(ClassFlags::BUILT_IN))?;
    // SAFETY: the method takes these arguments and returns an object.
    unsafe { ask(class, method, arguments) }
}

/// Like `make`, with the built-in class as the last resort.
///
/// # Safety
/// The class method must take these arguments, and return an object.
unsafe fn make_any(
    class: &'static CStr,
    method: &'static CStr,
    arguments: impl Arguments + Copy,
) -> Id {
    // SAFETY: the method takes these arguments and returns an object, in either class.
    unsafe {
        make(class, method, arguments)
            .or_else(|| ask(registry::built_in(Text::new(class))?, method, arguments))
    }
}

pub fn string(text: &CStr) -> Id {
    // SAFETY: the method takes a C string.
    unsafe { make(c"NSString", c"stringWithUTF8String:", (text.as_ptr(),)) }
}

pub fn error(domain: &CStr, code: isize, description: &CStr) -> Id {
    let (description, key) = (string(description)?, string(c"NSLocalizedDescriptionKey")?);
    // SAFETY: the first method takes two objects, and the second an integer between two objects.
    unsafe {
        let details = make(c"NSDictionary", c"dictionaryWithObject:forKey:", (description, key))?;
        make(c"NSError", c"errorWithDomain:code:userInfo:", (string(domain)?, code, details))
    }
}

pub fn exception(name: &CStr, reason: &CStr) -> Id {
    // SAFETY: the first method takes a C string, and the second three objects.
    unsafe {
        let [name, reason] = [name, reason]
            .map(|text| make_any(c"NSString", c"stringWithUTF8String:", (text.as_ptr(),)));
        let arguments = (name, reason, None::<Object>);
        make_any(c"NSException", c"exceptionWithName:reason:userInfo:", arguments)
    }
}
