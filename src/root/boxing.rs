//! C values as a Foundation's objects, for the arguments that the Aspects interface gives a block.

use std::ffi::CStr;

use crate::abi::{Bool, Id, Object, Sel, Text};
use crate::block::Block;
use crate::dispatch::send;
use crate::encoding::{Kind, Type};
use crate::factory::{self, make};
use crate::memory::{self, Strong};
use crate::selector::known;
use crate::sys::{OnceBox, Result};

/// The object itself, or an autoreleased number, string or box.
///
/// # Safety
/// `value` must start with a value of the type, and be zero after it.
pub unsafe fn boxed(ty: &Type, encoding: &CStr, value: &[u128]) -> Result<Id> {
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
                name.and_then(|name| factory::string(name.canonical().name().c_str()))
            }
            (Kind::CString, _) => {
                let text = value.as_ptr().cast::<Option<Text>>().read();
                text.and_then(|text| factory::string(text.c_str()))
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
            _ => {
                let arguments = (value.as_ptr(), encoding.as_ptr());
                make(c"NSValue", c"valueWithBytes:objCType:", arguments)
            }
        })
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

/// An array with `NSNull` for each nil. The caller owns it.
pub fn new_array(elements: &[Id]) -> Id {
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
