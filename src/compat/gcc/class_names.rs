//! Classes by name. GCC's code has no references to classes: it asks again at every use.

use std::ffi::c_char;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::abi::{Class, ClassRecord, Text};
use crate::loader::Abi;
use crate::model::registry;
use crate::sys::{CallbackCell, fatal};

pub type UnknownClassHandler = unsafe extern "C-unwind" fn(*const c_char) -> Option<Class>;

static HANDLER: CallbackCell<UnknownClassHandler> = CallbackCell::new();

/// Answers by the address of the name, which spares measuring and hashing it. They are classes that
/// GCC compiled, which keep their names for ever; the name is compared, as it may be a buffer.
static RECENT: [AtomicPtr<ClassRecord>; 1 << RECENT_BITS] =
    [const { AtomicPtr::new(ptr::null_mut()) }; 1 << RECENT_BITS];
const RECENT_BITS: u32 = 9;

pub fn set_handler(handler: Option<UnknownClassHandler>) -> Option<UnknownClassHandler> {
    HANDLER.replace(handler)
}

/// Looks in the table, then asks Apple's hook, and then GCC's.
#[inline(always)]
pub fn find_or_ask(name: Text) -> Option<Class> {
    registry::look_up(name).or_else(|| ask_handler(name))
}

#[cold]
fn ask_handler(name: Text) -> Option<Class> {
    let handler = HANDLER.get()?;
    // SAFETY: the program installed the handler as a function of this type.
    registry::ask_program(name, || unsafe { handler(name.as_ptr()) })
}

#[inline]
pub fn required(name: Text) -> Class {
    let hash = name.as_ptr().addr().wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let slot = &RECENT[hash >> (usize::BITS - RECENT_BITS)];
    // SAFETY: a compiled class is never freed.
    let recent = unsafe { Class::from_ptr(slot.load(Acquire)) };
    recent.filter(|class| class.name == name).unwrap_or_else(|| remember(name, slot))
}

#[inline(never)]
fn remember(name: Text, slot: &AtomicPtr<ClassRecord>) -> Class {
    let class =
        find_or_ask(name).unwrap_or_else(|| fatal(format_args!("there is no class named {name}")));
    if Abi::of(class) == Some(Abi::Gcc) {
        slot.store(class.as_ptr(), Release);
    }
    class
}
