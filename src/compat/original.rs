//! One of Base's methods, whose place an adapter has taken.

use std::ffi::CStr;
use std::sync::OnceLock;

use crate::abi::{Class, Imp, Object};
use crate::dispatch::{self, Arguments, find_method};
use crate::root::BuiltInMethod;
use crate::selector::Selector;

pub struct Original(OnceLock<(Imp, Selector)>);

impl Original {
    pub const fn new() -> Original {
        Original(OnceLock::new())
    }

    /// Does nothing if there is no such class or method.
    pub fn replace(&self, class: Option<Class>, adapter: &BuiltInMethod) {
        if let Some(method) =
            class.and_then(|class| find_method(class, Selector::named(adapter.name)))
        {
            self.0.get_or_init(|| (dispatch::set_imp(method, adapter.imp()), method.selector()));
        }
    }

    /// The same for a class that is still loading, and only if the method is its own.
    pub fn replace_own(&self, class: Class, name: &'static CStr, adapter: Imp) {
        if let Some(method) = class.read_methods(|all| all.find(Selector::named(name))) {
            self.0.get_or_init(|| (dispatch::set_imp(method, adapter), method.selector()));
        }
    }

    /// Nothing until the method has been replaced.
    pub fn replaced(&self) -> Option<Imp> {
        Some(self.0.get()?.0)
    }

    pub fn imp(&self) -> Imp {
        self.0.wait().0
    }

    /// # Safety
    /// The method must take these arguments and return an `R`.
    pub unsafe fn call<R>(&self, receiver: Object, arguments: impl Arguments) -> R {
        let &(imp, selector) = self.0.wait();
        // SAFETY: the method takes these arguments and returns an `R`.
        unsafe { arguments.call(imp, receiver, selector) }
    }
}
