//! Declared properties: a name and a string of attributes.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::{Keyed, Locked};
use crate::abi::{Class, Text};
use crate::encoding::property::{self, Attribute};
use crate::sys::{Result, refuse};

pub struct Property {
    pub(crate) name: Cow<'static, CStr>,
    /// A string that lives for ever.
    attributes: AtomicPtr<c_char>,
}

impl Property {
    pub(crate) fn new(name: Cow<'static, CStr>, attributes: &'static CStr) -> Property {
        Property { name, attributes: AtomicPtr::new(attributes.as_ptr().cast_mut()) }
    }

    pub(super) fn from_attributes(
        lock: &mut Locked,
        name: Text,
        attributes: &[Attribute],
    ) -> Property {
        let text = CString::new(property::format(attributes)).unwrap_or_default();
        Property::new(name.c_str().to_owned().into(), lock.intern_c_str(&text))
    }

    #[inline]
    pub(crate) fn attributes(&self) -> &'static CStr {
        // SAFETY: only C strings that live for ever are stored.
        unsafe { CStr::from_ptr(self.attributes.load(Acquire)) }
    }

    #[inline]
    pub(crate) fn parsed_attributes(&self) -> impl Iterator<Item = Attribute<'static>> {
        property::attributes(self.attributes().to_bytes())
    }

    pub(crate) fn attribute(&self, name: Text) -> Option<&'static [u8]> {
        let is_named = |it: &Attribute| it.name.iter().copied().eq(name.unmeasured());
        self.parsed_attributes().find(is_named).map(|it| it.value)
    }

    pub(super) fn duplicate(&self) -> Property {
        Property::new(self.name.clone(), self.attributes())
    }
}

impl Keyed for Property {
    type Key = CStr;

    fn key(&self) -> &CStr {
        &self.name
    }
}

impl Class {
    /// Newest first.
    #[inline]
    pub(crate) fn properties(self) -> impl ExactSizeIterator<Item = &'static Property> {
        self.declarations().properties.newest_first()
    }

    pub(crate) fn find_property(self, name: Text) -> Option<&'static Property> {
        let name = name.c_str();
        self.ancestry().find_map(|class| class.declarations().properties.find(name))
    }

    pub(crate) fn add_property(self, name: Text, attributes: &[Attribute]) -> Result<()> {
        let lock = &mut super::lock();
        let mut lists = self.ancestry().map(|class| &class.declarations_locked(lock).properties);
        if lists.any(|properties| properties.find(name.c_str()).is_some()) {
            refuse!("class {self} already has a property named {name}");
        }
        let property = Property::from_attributes(lock, name, attributes);
        self.declarations_locked(lock).properties.add(lock, property);
        Ok(())
    }

    /// Changes the class's own property, or gives it one.
    pub(crate) fn replace_property(self, name: Text, attributes: &[Attribute]) {
        let lock = &mut super::lock();
        let new = Property::from_attributes(lock, name, attributes);
        let properties = &self.declarations_locked(lock).properties;
        match properties.find(name.c_str()) {
            Some(old) => old.attributes.store(new.attributes.into_inner(), Release),
            None => _ = properties.add(lock, new),
        }
    }
}
