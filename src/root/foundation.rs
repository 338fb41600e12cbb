//! Strings, errors and boxed values made by the program's Foundation, which cannot use ours.

use std::ffi::CStr;

use crate::abi::{Bool, ClassFlags, Id, Sel, Text};
use crate::block::Block;
use crate::dispatch::{Arguments, find_method, send};
use crate::encoding::{Kind, Type};
use crate::hook::Call;
use crate::invocation::Slot;
use crate::memory::{self, Strong};
use crate::model::registry;
use crate::selector::{Selector, known};
use crate::sys::{Result, refusal};

/// The result of a class method, if a class of the program's own has the name and the method.
///
/// # Safety
/// The method must take these arguments, and return an object.
unsafe fn make(class: &'static CStr, method: &'static CStr, arguments: impl Arguments) -> Id {
    let class = registry::find(Text::new(class)).filter(|it| !it.is(ClassFlags::BUILT_IN))?;
    let selector = Selector::intern_static(Text::new(method));
    find_method(class.metaclass(), selector)?;
    // SAFETY: the caller's promise.
    unsafe { send(class.into(), selector, arguments) }
}

/// Autoreleased, as is an error.
pub fn string(text: &CStr) -> Id {
    // SAFETY: that is the method's type.
    unsafe { make(c"NSString", c"stringWithUTF8String:", (text.as_ptr(),)) }
}

pub fn error(domain: &CStr, code: isize, description: &CStr) -> Id {
    let (description, key) = (string(description)?, string(c"NSLocalizedDescriptionKey")?);
    // SAFETY: those are the methods' types.
    unsafe {
        let details = make(c"NSDictionary", c"dictionaryWithObject:forKey:", (description, key))?;
        make(c"NSError", c"errorWithDomain:code:userInfo:", (string(domain)?, code, details))
    }
}

/// The arguments after `_cmd`, as the Aspects library boxes them.
pub fn arguments(call: &Call) -> Result<Strong> {
    let lacking = || refusal!("the arguments cannot be boxed without a Foundation");
    // SAFETY: that is the method's type.
    let array =
        unsafe { make(c"NSMutableArray", c"new", ()) }.map(Strong::adopt).ok_or_else(lacking)?;
    let signature = call.signature();
    for (index, field) in signature.arguments.iter().enumerate().skip(2) {
        let mut value = vec![0u128; field.size.div_ceil(size_of::<u128>()).max(1)];
        // SAFETY: the buffer has room for the value, and those are the methods' types.
        unsafe {
            call.get(Slot::Argument(index), value.as_mut_ptr().cast())?;
            let boxed = boxed(&signature.types.arguments[index].ty, &field.encoding, &value)?;
            let element = boxed.or_else(|| make(c"NSNull", c"null", ())).ok_or_else(lacking)?;
            send::<()>(array.get(), known::ADD_OBJECT, (element,));
        }
    }
    Ok(array)
}

/// # Safety
/// `value` must start with a value of the type, and be zero after it.
unsafe fn boxed(ty: &Type, encoding: &CStr, value: &[u128]) -> Result<Id> {
    let (word, unused_bits) = (value[0] as u64, 64 - 8 * ty.size.clamp(1, 8));
    // SAFETY: the caller's promise, and those are the methods' types.
    unsafe {
        Ok(match (&ty.kind, ty.size) {
            (Kind::Object | Kind::Class, _) => value.as_ptr().cast::<Id>().read(),
            (Kind::Block, _) => match value.as_ptr().cast::<Option<Block>>().read() {
                Some(block) => memory::autorelease(block.copy()?.into_raw()),
                None => None,
            },
            (Kind::Selector, _) => {
                let name = value.as_ptr().cast::<Option<Sel>>().read();
                name.and_then(|name| string(name.canonical().name().as_c_str()))
            }
            (Kind::CString, _) => {
                value.as_ptr().cast::<Option<Text>>().read().and_then(|it| string(it.as_c_str()))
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
            (Kind::Float, 8) => make(c"NSNumber", c"numberWithDouble:", (f64::from_bits(word),)),
            (Kind::Pointer, _) => make(c"NSValue", c"valueWithPointer:", (word,)),
            _ => make(c"NSValue", c"valueWithBytes:objCType:", (value.as_ptr(), encoding.as_ptr())),
        })
    }
}
