//! Protocols. Compilers emit a copy in each image or object file, so two protocols of one name are
//! the same protocol, and have the contents of the first to be registered.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{fmt, ptr};

use smallvec::SmallVec;

use super::{Guarded, Index, Keyed, Locked, Property, built_in_class};
use crate::abi::{Class, Entry, Object, Sel, Text};
use crate::encoding::property::Attribute;
use crate::selector::Selector;
use crate::sys::{HASHER, Map, Result, Set, refuse};

/// The words that every protocol starts with, whoever made it.
#[repr(C)]
pub struct ProtocolRecord {
    pub isa: Class,
    pub name: Text,
}

built_in_class!(PROTOCOL, exported "Protocol", size_of::<ProtocolRecord>(), IMMORTAL, PROTOCOL);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Protocol(pub(crate) &'static ProtocolRecord);

/// One of a protocol's four groups of members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Section {
    pub required: bool,
    pub instance: bool,
}

impl Section {
    pub fn index(self) -> usize {
        usize::from(self.required) * 2 + usize::from(self.instance)
    }
}

#[derive(Clone, Copy)]
pub struct MethodDescription {
    pub name: Sel,
    pub types: Text,
    /// Where the compiler gave them: the types with class names and block signatures.
    pub extended_types: Option<Text>,
}

impl MethodDescription {
    pub fn typing(&self) -> (Selector, Text) {
        (self.name.canonical(), self.types)
    }
}

impl Keyed for MethodDescription {
    type Key = *const Entry;
    const NEWER_WINS: bool = false;

    fn key(&self) -> &*const Entry {
        &self.name.0.key
    }
}

/// The arrays are indexed by [`Section`].
#[derive(Default)]
pub struct ProtocolData {
    pub adopted: Vec<Protocol>,
    pub methods: [Index<MethodDescription>; 4],
    pub properties: [Index<Property>; 4],
    /// A class adopted the protocol while it was under construction.
    pub has_early_adopter: bool,
    /// A compiler's account of the protocol is preferred to the runtime's own.
    pub is_built_in: bool,
    /// Its compiler records no optional methods, so it may have any.
    pub omits_optional_methods: bool,
}

struct Protocols {
    registered: Map<Text, (Protocol, ProtocolData)>,
    under_construction: Map<Object, ProtocolData>,
    /// The contents of built-in protocols that gave way. A caller may hold one of their properties.
    replaced: Vec<ProtocolData>,
}

static PROTOCOLS: Guarded<Protocols> = Guarded::new(Protocols {
    registered: Map::with_hasher(HASHER),
    under_construction: Map::with_hasher(HASHER),
    replaced: Vec::new(),
});

static GENERATION: AtomicUsize = AtomicUsize::new(1);

/// Rises when a protocol that a class may have adopted gains parents. It is never zero.
#[inline]
pub(super) fn generation() -> usize {
    GENERATION.load(Acquire)
}

/// # Safety
/// The property must be a protocol's.
unsafe fn for_ever(property: &Property) -> &'static Property {
    // SAFETY: a protocol's properties are never moved or freed.
    unsafe { &*ptr::from_ref(property) }
}

impl Protocols {
    fn data(&self, protocol: Protocol) -> Option<&ProtocolData> {
        let registered = || self.registered.get(&protocol.name()).map(|(_, data)| data);
        self.under_construction.get(&protocol.object()).or_else(registered)
    }

    /// Asks the protocols and all that they inherit from, depth first. A short search allocates
    /// nothing, and so may ask one twice.
    fn search<T>(
        &self,
        protocols: &[Protocol],
        mut ask: impl FnMut(Protocol, Option<&ProtocolData>) -> Option<T>,
    ) -> Option<T> {
        const SHORT: usize = 16;
        let mut pending = SmallVec::<[Protocol; SHORT]>::from_slice(protocols);
        let (mut steps, mut seen) = (0, Set::with_hasher(HASHER));
        while let Some(next) = pending.pop() {
            steps += 1;
            if steps <= SHORT || seen.insert(next.object()) {
                let data = self.data(next);
                if let Some(answer) = ask(next, data) {
                    return Some(answer);
                }
                pending.extend(data.iter().flat_map(|data| data.adopted.iter().rev().copied()));
            }
        }
        None
    }
}

fn with_protocols<T>(work: impl FnOnce(&mut Protocols) -> T) -> T {
    work(PROTOCOLS.open(&mut super::lock()))
}

impl Protocol {
    pub(crate) fn name(self) -> Text {
        self.0.name
    }

    pub(crate) fn object(self) -> Object {
        // SAFETY: a protocol is an object that is never freed, and a reference is not null.
        unsafe { Object::from_ptr(self.0).unwrap_unchecked() }
    }

    pub(crate) fn find(name: Text) -> Option<Protocol> {
        Protocol::find_locked(&mut super::lock(), name)
    }

    pub(crate) fn find_locked(lock: &mut Locked, name: Text) -> Option<Protocol> {
        PROTOCOLS.open(lock).registered.get(&name).map(|&(protocol, _)| protocol)
    }

    pub(crate) fn all() -> Vec<Protocol> {
        with_protocols(|all| all.registered.values().map(|&(protocol, _)| protocol).collect())
    }

    /// Gives the protocol's name these contents.
    pub(crate) fn define(self, lock: &mut Locked, data: ProtocolData) {
        if !data.adopted.is_empty() {
            GENERATION.fetch_add(1, Release);
        }
        let all = PROTOCOLS.open(lock);
        let old = all.registered.insert(self.name(), (self, data));
        all.replaced.extend(old.map(|(_, data)| data).filter(|data| data.is_built_in));
    }

    /// Registers a compiled protocol, if it is the first of its name. Gives the protocol that is
    /// then to be defined with its contents: itself, or the built-in one, which keeps its address.
    pub(crate) fn take_name(self, lock: &mut Locked) -> Option<Protocol> {
        let old = PROTOCOLS.open(lock).registered.get(&self.name());
        let holder = old.map_or(Some(self), |(it, data)| data.is_built_in.then_some(*it))?;
        holder.define(lock, ProtocolData::default());
        Some(holder)
    }

    pub(crate) fn allocate(name: Text) -> Result<Protocol> {
        let lock = &mut super::lock();
        if Protocol::find_locked(lock, name).is_some() {
            refuse!("a protocol named {name} already exists");
        }
        let record = ProtocolRecord { isa: PROTOCOL.class(), name: lock.intern(name.c_str()) };
        let protocol = Protocol(Box::leak(Box::new(record)));
        PROTOCOLS.open(lock).under_construction.insert(protocol.object(), ProtocolData::default());
        Ok(protocol)
    }

    pub(crate) fn register(self) -> Result<()> {
        let lock = &mut super::lock();
        if Protocol::find_locked(lock, self.name()).is_some() {
            refuse!("a protocol named {self} is already registered");
        }
        let all = PROTOCOLS.open(lock);
        let data = all.under_construction.remove(&self.object()).unwrap_or_default();
        all.registered.insert(self.name(), (self, data));
        Ok(())
    }

    fn editable(self, lock: &mut Locked) -> Result<&mut ProtocolData> {
        match PROTOCOLS.open(lock).under_construction.get_mut(&self.object()) {
            Some(data) => Ok(data),
            None => refuse!("protocol {self} is registered, and can no longer be changed"),
        }
    }

    pub(crate) fn add_method(
        self,
        section: Section,
        selector: Selector,
        types: Option<Text>,
    ) -> Result<()> {
        let lock = &mut super::lock();
        let types = lock.intern(types.as_ref().map_or(c"", Text::c_str));
        self.editable(lock)?.methods[section.index()].push(MethodDescription {
            name: selector.into(),
            types,
            extended_types: None,
        });
        Ok(())
    }

    pub(crate) fn add_property(
        self,
        section: Section,
        name: Text,
        attributes: &[Attribute],
    ) -> Result<()> {
        let lock = &mut super::lock();
        let property = Property::from_attributes(lock, name, attributes);
        self.editable(lock)?.properties[section.index()].push(property);
        Ok(())
    }

    pub(crate) fn adopt(self, other: Protocol) -> Result<()> {
        let lock = &mut super::lock();
        if PROTOCOLS.open(lock).under_construction.contains_key(&other.object()) {
            refuse!("protocol {other} must be registered before {self} adopts it");
        }
        let data = self.editable(lock)?;
        data.adopted.push(other);
        if data.has_early_adopter {
            GENERATION.fetch_add(1, Release);
        }
        Ok(())
    }

    pub(super) fn note_adopter(self, lock: &mut Locked) {
        if let Some(data) = PROTOCOLS.open(lock).under_construction.get_mut(&self.object()) {
            data.has_early_adopter = true;
        }
    }

    pub(super) fn parents(self, lock: &mut Locked) -> &[Protocol] {
        PROTOCOLS.open(lock).data(self).map_or(&[], |data| &data.adopted)
    }

    pub(super) fn with_ancestors(lock: &mut Locked, protocols: &[Protocol]) -> Vec<Protocol> {
        let mut all = Vec::new();
        PROTOCOLS.open(lock).search(protocols, |protocol, _| {
            all.push(protocol);
            None::<()>
        });
        all
    }

    fn read<T: Default>(self, read: impl FnOnce(&ProtocolData) -> T) -> T {
        with_protocols(|all| all.data(self).map(read).unwrap_or_default())
    }

    pub(crate) fn adopted(self) -> Vec<Protocol> {
        self.parents(&mut super::lock()).to_vec()
    }

    pub(crate) fn methods(self, section: Section) -> Vec<MethodDescription> {
        self.read(|data| {
            data.methods[section.index()].oldest_first().into_iter().copied().collect()
        })
    }

    pub(crate) fn properties(self, section: Section) -> Vec<&'static Property> {
        self.read(|data| {
            let properties = data.properties[section.index()].oldest_first();
            // SAFETY: they are this protocol's.
            properties.into_iter().map(|property| unsafe { for_ever(property) }).collect()
        })
    }

    pub(crate) fn find_method(
        self,
        section: Section,
        selector: Selector,
    ) -> Option<MethodDescription> {
        let key = ptr::from_ref(selector.key());
        with_protocols(|all| {
            all.search(&[self], |_, data| data?.methods[section.index()].find(&key).copied())
        })
    }

    /// The fullest account that there is of a method's types.
    pub(crate) fn find_extended_types(self, section: Section, selector: Selector) -> Option<Text> {
        let method = self.find_method(section, selector)?;
        method.extended_types.or(Some(method.types))
    }

    pub(crate) fn find_property(self, section: Section, name: Text) -> Option<&'static Property> {
        with_protocols(|all| {
            all.search(&[self], |_, data| {
                let property = data?.properties[section.index()].find(name.c_str())?;
                // SAFETY: it is a protocol's.
                Some(unsafe { for_ever(property) })
            })
        })
    }

    pub(crate) fn conforms_to(self, other: Protocol) -> bool {
        with_protocols(|all| all.search(&[self], |it, _| (it == other).then_some(()))).is_some()
    }
}

impl Class {
    /// The types of an optional method of a protocol that this very class adopts.
    pub(crate) fn optional_method_types(
        self,
        lock: &mut Locked,
        selector: Selector,
    ) -> Option<Text> {
        let section = Section { required: false, instance: !self.is_meta() };
        let adopted = self.non_meta().data(lock).protocols.clone();
        PROTOCOLS.open(lock).search(&adopted, |_, data| {
            Some(data?.methods[section.index()].find(&ptr::from_ref(selector.key()))?.types)
        })
    }

    /// Whether this very class adopts a protocol whose optional methods are not known. Each
    /// protocol inherits from the one of the root class, so inherited ones do not count.
    pub(crate) fn has_unknown_optional_methods(self, lock: &mut Locked) -> bool {
        let adopted = self.non_meta().data(lock).protocols.clone();
        let all = PROTOCOLS.open(lock);
        self.non_meta().superclass().is_some()
            && adopted.into_iter().filter_map(|it| all.data(it)).any(|it| it.omits_optional_methods)
    }
}

impl Keyed for Protocol {
    type Key = Text;

    fn key(&self) -> &Text {
        &self.0.name
    }
}

impl PartialEq for Protocol {
    fn eq(&self, other: &Protocol) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name().fmt(f)
    }
}
