//! The three functions by which a program or a Foundation takes part in throwing.

use std::ffi::c_int;

use crate::abi::{Class, Id, Text};
use crate::model::registry;
use crate::sys::CallbackCell;

pub type Preprocessor = unsafe extern "C-unwind" fn(Id) -> Id;
pub type Matcher = unsafe extern "C-unwind" fn(Option<Class>, Id) -> c_int;
pub type UncaughtHandler = unsafe extern "C-unwind" fn(Id);

/// A function that can be replaced. The default is one too, so that a replacement can chain to it.
pub struct Replaceable<F> {
    replacement: CallbackCell<F>,
    default: F,
}

impl<F: Copy> Replaceable<F> {
    const fn new(default: F) -> Self {
        Replaceable { replacement: CallbackCell::new(), default }
    }

    /// Gives the old function back.
    pub fn replace(&self, new: Option<F>) -> F {
        self.replacement.replace(new).unwrap_or(self.default)
    }
}

pub static PREPROCESSOR: Replaceable<Preprocessor> = Replaceable::new(unchanged);
pub static MATCHER: Replaceable<Matcher> = Replaceable::new(is_kind_of);
pub static UNCAUGHT_HANDLER: Replaceable<UncaughtHandler> = Replaceable::new(ignore);

extern "C-unwind" fn unchanged(object: Id) -> Id {
    object
}

extern "C-unwind" fn is_kind_of(class: Option<Class>, object: Id) -> c_int {
    class.is_none_or(|class| is_kind_named(class.name, object)).into()
}

extern "C-unwind" fn ignore(_: Id) {}

/// By name, so that a clause for a program's own `NSException` also takes the built-in one.
pub(super) fn is_kind_named(name: Text, object: Id) -> bool {
    object.is_some_and(|object| object.class().ancestry().any(|class| class.name == name))
}

pub(super) fn preprocess(object: Id) -> Id {
    // SAFETY: the program installed it to be called like this.
    PREPROCESSOR.replacement.get().map_or(object, |preprocessor| unsafe { preprocessor(object) })
}

/// Whether a clause for the class of that name catches the object.
pub(super) fn matches(name: Text, object: Id) -> bool {
    let Some(matcher) = MATCHER.replacement.get() else { return is_kind_named(name, object) };
    // SAFETY: the program installed it to be called like this.
    registry::find(name).is_some_and(|class| unsafe { matcher(Some(class), object) } != 0)
}

pub(super) fn tell_uncaught(object: Id) {
    if let Some(handler) = UNCAUGHT_HANDLER.replacement.get() {
        // SAFETY: the program installed it to be called like this.
        unsafe { handler(object) }
    }
}
