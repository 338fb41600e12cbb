//! Protocols. Compilers emit a copy in each image or object file, so two protocols of one name are
//! the same protocol, and have the contents of the first to be registered.
//!
//! Contents only grow and are never freed, so they are read with no lock. Finding them takes the
//! runtime lock only for a protocol that is under construction, or that a loader is defining.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{fmt, mem, ptr};

use smallvec::SmallVec;

use super::{Guarded, Index, Keyed, Locked, Property, built_in_class};
use crate::abi::{Class, Entry, Object, Sel, Text};
use crate::encoding::property::Attribute;
use crate::selector::Selector;
use crate::sys::names::{NameTable, Named};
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
    pub adopted: Index<Protocol>,
    pub methods: [Index<MethodDescription>; 4],
    pub properties: [Index<Property>; 4],
    /// A class adopted the protocol while it was under construction.
    pub has_early_adopter: AtomicBool,
    /// A compiler's account of the protocol is preferred to the runtime's own.
    pub is_built_in: bool,
    /// Its compiler records no optional methods, so it may have any.
    pub omits_optional_methods: bool,
}

struct Definition {
    protocol: Protocol,
    data: ProtocolData,
    /// The built-in protocol that gave way to this one. A caller may hold one of its properties.
    _replaced: Option<&'static Definition>,
}

impl Named for Definition {
    fn name(&self) -> Text {
        self.protocol.name()
    }
}

/// Changes under the runtime lock.
static DEFINITIONS: NameTable<Definition> = NameTable::new();

struct Protocols {
    /// The protocol that has each name, and whether it gives way to a compiled one.
    registered: Map<Text, (Protocol, bool)>,
    under_construction: Map<Object, &'static Definition>,
}

static PROTOCOLS: Guarded<Protocols> = Guarded::new(Protocols {
    registered: Map::with_hasher(HASHER),
    under_construction: Map::with_hasher(HASHER),
});

static IS_ANY_UNDER_CONSTRUCTION: AtomicBool = AtomicBool::new(false);

static GENERATION: AtomicUsize = AtomicUsize::new(1);

/// Rises when a protocol that a class may have adopted gains parents. It is never zero.
#[inline]
pub(super) fn generation() -> usize {
    GENERATION.load(Acquire)
}

/// Asks the protocols and all that they inherit from, depth first. A short search allocates
/// nothing, and so may ask one twice.
fn search<T>(
    protocols: impl IntoIterator<Item = Protocol>,
    mut data_of: impl FnMut(Protocol) -> &'static ProtocolData,
    mut ask: impl FnMut(Protocol, &'static ProtocolData) -> Option<T>,
) -> Option<T> {
    const SHORT: usize = 16;
    let mut pending = SmallVec::<[Protocol; SHORT]>::new();
    protocols.into_iter().for_each(|protocol| pending.push(protocol));
    let (mut steps, mut seen) = (0, Set::with_hasher(HASHER));
    while let Some(next) = pending.pop() {
        steps += 1;
        if steps <= SHORT || seen.insert(next.object()) {
            let data = data_of(next);
            if let Some(answer) = ask(next, data) {
                return Some(answer);
            }
            data.adopted.newest_first().for_each(|&parent| pending.push(parent));
        }
    }
    None
}

/// What a protocol has while a loader is defining it, or if it has never been registered.
static NO_DATA: ProtocolData = ProtocolData {
    adopted: Index::new(),
    methods: [const { Index::new() }; _],
    properties: [const { Index::new() }; _],
    has_early_adopter: AtomicBool::new(false),
    is_built_in: false,
    omits_optional_methods: false,
};

impl Protocol {
    pub(crate) fn name(self) -> Text {
        self.0.name
    }

    pub(crate) fn object(self) -> Object {
        // SAFETY: a protocol is an object that is never freed, and a reference is not null.
        unsafe { Object::from_ptr(self.0).unwrap_unchecked() }
    }

    #[inline]
    pub(crate) fn find(name: Text) -> Option<Protocol> {
        let defined = DEFINITIONS.find(name).map(|definition| definition.protocol);
        defined.or_else(|| Protocol::find_locked(&mut super::lock(), name))
    }

    pub(crate) fn find_locked(lock: &mut Locked, name: Text) -> Option<Protocol> {
        PROTOCOLS.open(lock).registered.get(&name).map(|&(protocol, _)| protocol)
    }

    pub(crate) fn all() -> Vec<Protocol> {
        PROTOCOLS.open(&mut super::lock()).registered.values().map(|&(it, _)| it).collect()
    }

    fn data(self) -> &'static ProtocolData {
        // One that is under construction has contents of its own, whatever its name.
        if let Some(definition) = DEFINITIONS.find(self.name())
            && (ptr::eq(definition.protocol.0, self.0) || !IS_ANY_UNDER_CONSTRUCTION.load(Acquire))
        {
            return &definition.data;
        }
        self.data_locked(&mut super::lock())
    }

    fn data_locked(self, lock: &mut Locked) -> &'static ProtocolData {
        let own = PROTOCOLS.open(lock).under_construction.get(&self.object()).copied();
        own.or_else(|| DEFINITIONS.find(self.name())).map_or(&NO_DATA, |it| &it.data)
    }

    fn new_definition(self, data: ProtocolData) -> &'static Definition {
        let _replaced = DEFINITIONS.find(self.name());
        Box::leak(Box::new(Definition { protocol: self, data, _replaced }))
    }

    fn publish(self, lock: &mut Locked, definition: &'static Definition) {
        PROTOCOLS.open(lock).registered.insert(self.name(), (self, definition.data.is_built_in));
        DEFINITIONS.write().insert(definition);
    }

    /// Gives the protocol's name these contents.
    pub(crate) fn define(self, lock: &mut Locked, data: ProtocolData) {
        if !data.adopted.is_empty() {
            GENERATION.fetch_add(1, Release);
        }
        self.publish(lock, self.new_definition(data));
    }

    /// Registers a compiled protocol, if it is the first of its name. Gives the protocol that is
    /// then to be defined with its contents: itself, or the built-in one, which keeps its address.
    pub(crate) fn take_name(self, lock: &mut Locked) -> Option<Protocol> {
        let (holder, gives_way) =
            PROTOCOLS.open(lock).registered.entry(self.name()).or_insert((self, true));
        mem::take(gives_way).then_some(*holder)
    }

    pub(crate) fn allocate(name: Text) -> Result<Protocol> {
        let lock = &mut super::lock();
        if Protocol::find_locked(lock, name).is_some() {
            refuse!("a protocol named {name} already exists");
        }
        let record = ProtocolRecord { isa: PROTOCOL.class(), name: lock.intern(name.c_str()) };
        let protocol = Protocol(Box::leak(Box::new(record)));
        let definition = protocol.new_definition(ProtocolData::default());
        PROTOCOLS.open(lock).under_construction.insert(protocol.object(), definition);
        IS_ANY_UNDER_CONSTRUCTION.store(true, Release);
        Ok(protocol)
    }

    pub(crate) fn register(self) -> Result<()> {
        let lock = &mut super::lock();
        if Protocol::find_locked(lock, self.name()).is_some() {
            refuse!("a protocol named {self} is already registered");
        }
        let unfinished = &mut PROTOCOLS.open(lock).under_construction;
        let definition = unfinished.remove(&self.object());
        IS_ANY_UNDER_CONSTRUCTION.store(!unfinished.is_empty(), Release);
        let empty = || self.new_definition(ProtocolData::default());
        self.publish(lock, definition.unwrap_or_else(empty));
        Ok(())
    }

    fn editable(self, lock: &mut Locked) -> Result<&'static ProtocolData> {
        match PROTOCOLS.open(lock).under_construction.get(&self.object()) {
            Some(&definition) => Ok(&definition.data),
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
        let method = MethodDescription { name: selector.into(), types, extended_types: None };
        self.editable(lock)?.methods[section.index()].add(lock, method);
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
        self.editable(lock)?.properties[section.index()].add(lock, property);
        Ok(())
    }

    pub(crate) fn adopt(self, other: Protocol) -> Result<()> {
        let lock = &mut super::lock();
        if PROTOCOLS.open(lock).under_construction.contains_key(&other.object()) {
            refuse!("protocol {other} must be registered before {self} adopts it");
        }
        let data = self.editable(lock)?;
        data.adopted.add(lock, other);
        if data.has_early_adopter.load(Relaxed) {
            GENERATION.fetch_add(1, Release);
        }
        Ok(())
    }

    pub(super) fn note_adopter(self, lock: &mut Locked) {
        if let Some(definition) = PROTOCOLS.open(lock).under_construction.get(&self.object()) {
            definition.data.has_early_adopter.store(true, Relaxed);
        }
    }

    pub(super) fn parents(self, lock: &mut Locked) -> impl Iterator<Item = Protocol> + use<> {
        self.data_locked(lock).adopted.newest_first().copied()
    }

    pub(super) fn with_ancestors(lock: &mut Locked, protocols: &[Protocol]) -> Vec<Protocol> {
        let mut all = Vec::new();
        let collect = |protocol, _| {
            all.push(protocol);
            None::<()>
        };
        search(protocols.iter().copied(), |it| it.data_locked(lock), collect);
        all
    }

    /// Newest first, as are the two lists below.
    #[inline]
    pub(crate) fn adopted(self) -> impl ExactSizeIterator<Item = Protocol> {
        self.data().adopted.newest_first().copied()
    }

    #[inline]
    pub(crate) fn methods(
        self,
        section: Section,
    ) -> impl ExactSizeIterator<Item = MethodDescription> {
        self.data().methods[section.index()].newest_first().copied()
    }

    #[inline]
    pub(crate) fn properties(
        self,
        section: Section,
    ) -> impl ExactSizeIterator<Item = &'static Property> {
        self.data().properties[section.index()].newest_first()
    }

    /// Asks this protocol, and then all that it inherits from.
    #[inline]
    fn ask_lineage<T>(self, ask: impl Fn(&'static ProtocolData) -> Option<T>) -> Option<T> {
        let data = self.data();
        ask(data).or_else(|| {
            search(data.adopted.newest_first().copied(), Protocol::data, |_, data| ask(data))
        })
    }

    pub(crate) fn find_method(
        self,
        section: Section,
        selector: Selector,
    ) -> Option<MethodDescription> {
        let key = ptr::from_ref(selector.key());
        self.ask_lineage(|data| data.methods[section.index()].find(&key)).copied()
    }

    /// The fullest account that there is of a method's types.
    pub(crate) fn find_extended_types(self, section: Section, selector: Selector) -> Option<Text> {
        let method = self.find_method(section, selector)?;
        method.extended_types.or(Some(method.types))
    }

    pub(crate) fn find_property(self, section: Section, name: Text) -> Option<&'static Property> {
        let name = name.c_str();
        self.ask_lineage(|data| data.properties[section.index()].find(name))
    }

    pub(crate) fn conforms_to(self, other: Protocol) -> bool {
        self == other || self.ask_lineage(|data| data.adopted.find(&other.name())).is_some()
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
        let adopted = self.non_meta().protocols_locked(lock);
        let key = ptr::from_ref(selector.key());
        let types = |_, data: &ProtocolData| Some(data.methods[section.index()].find(&key)?.types);
        search(adopted, |it| it.data_locked(lock), types)
    }

    /// Whether this very class adopts a protocol whose optional methods are not known. Each
    /// protocol inherits from the one of the root class, so inherited ones do not count.
    pub(crate) fn has_unknown_optional_methods(self, lock: &mut Locked) -> bool {
        let adopted = self.non_meta().protocols_locked(lock);
        self.non_meta().superclass().is_some()
            && adopted.into_iter().any(|it| it.data_locked(lock).omits_optional_methods)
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
