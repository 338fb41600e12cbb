//! Classes and selectors.

use std::ffi::CString;
use std::fmt::{self, Debug, Display, Formatter};

use super::error::{Result, catch, refuse};
use crate::abi::{self, Text};
use crate::{capi, selector};

/// Lends a name as a C string.
pub(super) fn with_text<T>(name: &str, work: impl FnOnce(Text) -> Result<T>) -> Result<T> {
    let Ok(text) = CString::new(name) else { refuse!("{name:?} has a zero byte") };
    // SAFETY: no caller keeps the text after `work` has returned.
    work(unsafe { Text::borrow(&text) })
}

/// A registered class. `{}` shows its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class(pub(super) abi::Class);

impl Class {
    /// Passes over the subclasses that the runtime gives to single objects, which it may free.
    pub(super) fn new(class: abi::Class) -> Class {
        Class(class.non_meta().visible())
    }

    pub fn named(name: &str) -> Result<Class> {
        // SAFETY: the name is a C string.
        match with_text(name, |name| catch(|| Ok(unsafe { capi::objc_getClass(Some(name)) })))? {
            Some(class) => Ok(Class::new(class)),
            None => refuse!("there is no class named {name}"),
        }
    }

    pub fn superclass(self) -> Option<Class> {
        self.0.superclass().map(Class::new)
    }

    /// The handle for [`crate::capi`].
    pub fn as_raw(self) -> capi::Class {
        Some(self.0)
    }

    /// The class that has the method `name`, which is the metaclass for `+name`.
    pub(super) fn side_for(self, name: &str) -> Result<(abi::Class, selector::Selector)> {
        Ok(match name.strip_prefix('+') {
            Some(name) => (self.0.metaclass(), Selector::named(name)?.0),
            None => (self.0, Selector::named(name.strip_prefix('-').unwrap_or(name))?.0),
        })
    }
}

impl Display for Class {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl Debug for Class {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// A selector, as an argument or a result. `{}` shows its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Selector(pub(super) selector::Selector);

impl Selector {
    pub fn named(name: &str) -> Result<Selector> {
        with_text(name, |name| Ok(Selector(selector::Selector::intern(name))))
    }
}

impl Display for Selector {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(&self.0.name(), f)
    }
}

impl Debug for Selector {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "@selector({self})")
    }
}
