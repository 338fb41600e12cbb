//! Classes by name. GCC's code has no references to classes: it asks again at every use.

use std::ffi::c_char;

use crate::abi::{Class, ClassRecord, Text};
use crate::loader::Abi;
use crate::model::registry;
use crate::sys::names::Recent;
use crate::sys::{CallbackCell, fatal};

pub type UnknownClassHandler = unsafe extern "C-unwind" fn(*const c_char) -> Option<Class>;

static HANDLER: CallbackCell<UnknownClassHandler> = CallbackCell::new();

/// Saves `plparse` and `lsar` 3% to 4% of their instructions. It has only classes that GCC compiled,
/// which are never freed.
static RECENT: Recent<ClassRecord, 512> = Recent::new();

pub fn set_handler(handler: Option<UnknownClassHandler>) -> Option<UnknownClassHandler> {
    HANDLER.replace(handler)
}

/// Looks in the table, then asks Apple's hook, and then GCC's.
pub fn find_or_ask(name: Text) -> Option<Class> {
    registry::look_up(name).or_else(|| ask_handler(name))
}

#[inline]
fn ask_handler(name: Text) -> Option<Class> {
    let handler = HANDLER.get()?;
    // SAFETY: the program installed the handler as a function of this type.
    registry::ask_program(name, || unsafe { handler(name.as_ptr()) })
}

#[inline]
pub fn required(name: Text) -> Class {
    RECENT.find(name).map_or_else(|| remember(name), Class)
}

#[inline(never)]
fn remember(name: Text) -> Class {
    let class =
        find_or_ask(name).unwrap_or_else(|| fatal(format_args!("there is no class named {name}")));
    if Abi::of(class) == Some(Abi::Gcc) {
        RECENT.remember(name, class.0);
    }
    class
}
