//! Protocols. Compilers emit a copy in each image or object file, so two protocols of one name are
//! the same protocol, and have the contents of the first to be registered.

use std::fmt;

use super::{Guarded, Locked, Properties, Property, built_in_class};
use crate::abi::{Class, Object, Sel, Text};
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
}

/// The arrays are indexed by [`Section`].
#[derive(Default)]
pub struct ProtocolData {
    pub adopted: Vec<Protocol>,
    pub methods: [Vec<MethodDescription>; 4],
    pub properties: [Properties; 4],
    /// Where the compiler gave them: the methods' types, with class names and block signatures.
    pub extended_types: [Vec<Option<Text>>; 4],
    /// A compiler's account of the protocol is preferred to the runtime's own.
    pub is_built_in: bool,
}

struct Protocols {
    registered: Map<Text, (Protocol, ProtocolData)>,
    under_construction: Map<Object, ProtocolData>,
}

static PROTOCOLS: Guarded<Protocols> = Guarded::new(Protocols {
    registered: Map::with_hasher(HASHER),
    under_construction: Map::with_hasher(HASHER),
});

impl Protocols {
    fn data(&self, protocol: Protocol) -> Option<&ProtocolData> {
        let registered = || self.registered.get(&protocol.name()).map(|(_, data)| data);
        self.under_construction.get(&protocol.object()).or_else(registered)
    }

    /// Asks `protocol` and all that it inherits from, depth first, each once.
    fn search<T>(
        &self,
        protocol: Protocol,
        mut ask: impl FnMut(Protocol, Option<&ProtocolData>) -> Option<T>,
    ) -> Option<T> {
        let (mut pending, mut seen) = (vec![protocol], Set::with_hasher(HASHER));
        while let Some(next) = pending.pop() {
            if seen.insert(next.object()) {
                let data = self.data(next);
                if let Some(answer) = ask(next, data) {
                    return Some(answer);
                }
                pending.extend(data.iter().flat_map(|data| data.adopted.iter().rev()));
            }
        }
        None
    }

    fn conforms(&self, protocol: Protocol, other: Protocol) -> bool {
        self.search(protocol, |inherited, _| (inherited == other).then_some(())).is_some()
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

    /// Gives the protocol's name these contents. The name must be new, or have been taken by
    /// `take_name`, so that no caller holds a property of the old contents.
    pub(crate) fn define(self, lock: &mut Locked, data: ProtocolData) {
        PROTOCOLS.open(lock).registered.insert(self.name(), (self, data));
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
        let data = PROTOCOLS.open(lock).under_construction.remove(&self.object());
        self.define(lock, data.unwrap_or_default());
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
        self.editable(lock)?.methods[section.index()]
            .push(MethodDescription { name: selector.into(), types });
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
        self.editable(lock)?.properties[section.index()].add(property);
        Ok(())
    }

    pub(crate) fn adopt(self, other: Protocol) -> Result<()> {
        let lock = &mut super::lock();
        if PROTOCOLS.open(lock).under_construction.contains_key(&other.object()) {
            refuse!("protocol {other} must be registered before {self} adopts it");
        }
        self.editable(lock)?.adopted.push(other);
        Ok(())
    }

    fn read<T: Default>(self, read: impl FnOnce(&ProtocolData) -> T) -> T {
        with_protocols(|all| all.data(self).map(read).unwrap_or_default())
    }

    pub(crate) fn adopted(self) -> Vec<Protocol> {
        self.read(|data| data.adopted.clone())
    }

    pub(crate) fn methods(self, section: Section) -> Vec<MethodDescription> {
        self.read(|data| data.methods[section.index()].clone())
    }

    pub(crate) fn properties(self, section: Section) -> Vec<&'static Property> {
        self.read(|data| data.properties[section.index()].iter().collect())
    }

    pub(crate) fn find_method(
        self,
        section: Section,
        selector: Selector,
    ) -> Option<MethodDescription> {
        let is_named = |method: &MethodDescription| method.name.canonical() == selector;
        with_protocols(|all| {
            all.search(self, |_, data| {
                data?.methods[section.index()].iter().copied().find(is_named)
            })
        })
    }

    /// The fullest account that there is of a method's types.
    pub(crate) fn find_extended_types(self, section: Section, selector: Selector) -> Option<Text> {
        let in_one = |data: &ProtocolData| {
            let methods = &data.methods[section.index()];
            let index = methods.iter().position(|method| method.name.canonical() == selector)?;
            let extended = data.extended_types[section.index()].get(index).copied().flatten();
            extended.or(Some(methods[index].types))
        };
        with_protocols(|all| all.search(self, |_, data| in_one(data?)))
    }

    pub(crate) fn find_property(self, section: Section, name: Text) -> Option<&'static Property> {
        with_protocols(|all| {
            all.search(self, |_, data| data?.properties[section.index()].find(name))
        })
    }

    pub(crate) fn conforms_to(self, other: Protocol) -> bool {
        with_protocols(|all| all.conforms(self, other))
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

impl Class {
    pub(crate) fn protocols(self) -> Vec<Protocol> {
        self.data(&mut super::lock()).protocols.clone()
    }

    /// Looks at this class alone, not at its superclasses.
    pub(crate) fn conforms_to(self, protocol: Protocol) -> bool {
        self.conforms_locked(&mut super::lock(), protocol)
    }

    fn conforms_locked(self, lock: &mut Locked, protocol: Protocol) -> bool {
        let adopted = self.data(lock).protocols.clone();
        adopted.into_iter().any(|adopted| PROTOCOLS.open(lock).conforms(adopted, protocol))
    }

    pub(crate) fn add_protocol(self, protocol: Protocol) -> Result<()> {
        let lock = &mut super::lock();
        if self.conforms_locked(lock, protocol) {
            refuse!("class {self} already conforms to {protocol}");
        }
        self.data(lock).protocols.insert(0, protocol);
        Ok(())
    }
}
