//! The preprocessor, the matcher and the uncaught-exception handler, which a program may install.

use std::ffi::c_int;

use super::variables::_objc_unexpected_exception;
use crate::abi::{Class, Id, Text};
use crate::dispatch;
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

    /// Returns the previous function. `None` restores the default.
    ///
    /// # Safety
    /// `new` must be sound to call on any thread, with nil or any live object and class.
    pub unsafe fn replace(&self, new: Option<F>) -> F {
        self.replacement.replace(new).unwrap_or(self.default)
    }
}

pub static PREPROCESSOR: Replaceable<Preprocessor> = Replaceable::new(unchanged);
pub static MATCHER: Replaceable<Matcher> = Replaceable::new(is_kind_of);
static UNCAUGHT_HANDLER: Replaceable<UncaughtHandler> = Replaceable::new(ignore);

/// Returns the previous handler. `None` restores the default.
///
/// # Safety
/// `new` must be sound to call on any thread, with nil or any live object.
pub unsafe fn set_uncaught_handler(new: Option<UncaughtHandler>) -> UncaughtHandler {
    // GNUstep Base sets its own in this `+initialize`, which must not come after the program's.
    if let Some(class) = registry::find(Text::new(c"NSException")) {
        dispatch::initialize(class);
    }
    // SAFETY: the handler accepts any object, on any thread.
    unsafe { UNCAUGHT_HANDLER.replace(new) }
}

extern "C-unwind" fn unchanged(object: Id) -> Id {
    object
}

extern "C-unwind" fn is_kind_of(class: Option<Class>, object: Id) -> c_int {
    class.is_none_or(|class| is_kind_named(class.name, object)).into()
}

extern "C-unwind" fn ignore(_: Id) {}

/// Compares names, so that a clause for a program's own class also catches an instance of the
/// built-in class of that name.
pub fn is_kind_named(name: Text, object: Id) -> bool {
    object.is_some_and(|object| object.class().ancestry().any(|class| class.name == name))
}

pub(super) fn preprocess(object: Id) -> Id {
    // SAFETY: `replace` requires a preprocessor that accepts nil or any live object.
    PREPROCESSOR.replacement.get().map_or(object, |preprocessor| unsafe { preprocessor(object) })
}

/// Whether a clause for the class of that name catches the object.
pub fn matches(name: Text, object: Id) -> bool {
    let Some(matcher) = MATCHER.replacement.get() else { return is_kind_named(name, object) };
    // SAFETY: `replace` requires a matcher that accepts any class, with nil or any live object.
    registry::find(name).is_some_and(|class| unsafe { matcher(Some(class), object) } != 0)
}

pub(super) fn call_uncaught_handler(object: Id) {
    if let Some(handler) = UNCAUGHT_HANDLER.replacement.get() {
        // SAFETY: `replace` requires a handler that accepts nil or any live object.
        unsafe { handler(object) }
    }
    // SAFETY: the program sets the variable, to a function of its type, before it throws.
    unsafe {
        if let Some(handler) = _objc_unexpected_exception {
            handler(object);
        }
    }
}
