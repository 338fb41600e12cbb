//! Declared properties: a name and a string of attributes.

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::ptr;

use super::{Guarded, Locked};
use crate::abi::{Class, Text};
use crate::encoding::property::{self, Attribute};
use crate::sys::{Result, refuse};

pub struct Property {
    pub(crate) name: Cow<'static, CStr>,
    attributes: Guarded<&'static CStr>,
}

impl Property {
    pub(crate) fn new(name: Cow<'static, CStr>, attributes: &'static CStr) -> Property {
        Property { name, attributes: Guarded::new(attributes) }
    }

    pub(super) fn from_attributes(
        lock: &mut Locked,
        name: Text,
        attributes: &[Attribute],
    ) -> Property {
        let text = CString::new(property::format(attributes)).unwrap_or_default();
        Property::new(name.c_str().to_owned().into(), lock.intern_c_str(&text))
    }

    pub(crate) fn attributes(&self) -> &'static CStr {
        self.attributes.open(&mut super::lock())
    }

    pub(crate) fn parsed_attributes(&self) -> Vec<Attribute<'static>> {
        property::parse(self.attributes().to_bytes())
    }

    pub(crate) fn attribute(&self, name: Text) -> Option<&'static [u8]> {
        self.parsed_attributes().iter().find(|it| it.name == name.bytes()).map(|it| it.value)
    }

    pub(super) fn duplicate(&self, lock: &mut Locked) -> Property {
        Property::new(self.name.clone(), self.attributes.open(lock))
    }
}

/// The properties of a class or a protocol, which it owns. Boxed, since callers keep the addresses.
#[derive(Default)]
#[allow(clippy::vec_box)]
pub struct Properties(Vec<Box<Property>>);

impl Properties {
    pub fn add(&mut self, property: Property) {
        self.0.push(Box::new(property));
    }

    /// In the order added.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'static Property> {
        // SAFETY: a property stays in its box for as long as its owner lives.
        self.0.iter().map(|property| unsafe { &*ptr::from_ref(&**property) })
    }

    pub fn find(&self, name: Text) -> Option<&'static Property> {
        self.iter().rev().find(|property| *property.name == *name.c_str())
    }
}

impl Class {
    pub(crate) fn properties(self) -> Vec<&'static Property> {
        self.data(&mut super::lock()).properties.iter().rev().collect()
    }

    pub(crate) fn find_property(self, name: Text) -> Option<&'static Property> {
        self.search_property(&mut super::lock(), name)
    }

    fn search_property(self, lock: &mut Locked, name: Text) -> Option<&'static Property> {
        self.ancestry().find_map(|class| class.data(lock).properties.find(name))
    }

    pub(crate) fn add_property(self, name: Text, attributes: &[Attribute]) -> Result<()> {
        let lock = &mut super::lock();
        if self.search_property(lock, name).is_some() {
            refuse!("class {self} already has a property named {name}");
        }
        let property = Property::from_attributes(lock, name, attributes);
        self.data(lock).properties.add(property);
        Ok(())
    }

    /// Changes the class's own property, or gives it one.
    pub(crate) fn replace_property(self, name: Text, attributes: &[Attribute]) {
        let lock = &mut super::lock();
        let new = Property::from_attributes(lock, name, attributes);
        match self.data(lock).properties.find(name) {
            Some(old) => {
                let text = *new.attributes.open(lock);
                *old.attributes.open(lock) = text;
            }
            None => self.data(lock).properties.add(new),
        }
    }
}
