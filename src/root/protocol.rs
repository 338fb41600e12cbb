//! The class of protocols, and the protocols that the built-in classes adopt.

use std::ffi::CStr;

use super::define::{Definition, Methods, methods};
use super::{aspects, object, string};
use crate::abi::{Bool, ClassFlags, Id, Object, Text};
use crate::model::{
    self, MethodDescription, PROTOCOL, Property, Protocol, ProtocolData, ProtocolRecord, Section,
};

pub static CLASSES: [Definition; 1] =
    [Definition { instance_methods: &[METHODS], ..Definition::of(&PROTOCOL) }];

pub fn as_protocol(object: Object) -> Option<Protocol> {
    let is_protocol = object.class().is(ClassFlags::PROTOCOL);
    // SAFETY: a protocol has a name in its second word; the result of a bare `alloc` has none.
    unsafe {
        (is_protocol && *object.as_ptr::<usize>().add(1) != 0).then(|| Protocol(&*object.as_ptr()))
    }
}

/// What lets a protocol go wherever an object can, for a class that is not under `NSObject`.
pub static PROTOCOL_AS_OBJECT: [Methods; 5] =
    [METHODS, object::IDENTITY, object::COUNTING, object::INTROSPECTION, object::FORWARDING];

static METHODS: Methods = methods! {
    fn c"name"(this) -> Option<Text> { as_protocol(this).map(Protocol::name) }
    fn c"hash"(this) -> usize { as_protocol(this).map_or(0, |p| super::string::hash(p.name().bytes())) }
    fn c"isEqual:"(this, other: Id) -> Bool {
        as_protocol(this).is_some_and(|this| other.and_then(as_protocol) == Some(this)).into()
    }
    fn c"conformsTo:"(this, other: Option<Protocol>) -> Bool {
        as_protocol(this).zip(other).is_some_and(|(this, other)| this.conforms_to(other)).into()
    }
};

/// The name and the attributes of each.
type Properties = &'static [(&'static CStr, &'static CStr)];

const ROOT_PROPERTIES: Properties = &[
    (c"superclass", c"T#,R"),
    (c"hash", c"TQ,R"),
    (c"description", c"T@\"NSString\",R,C"),
    (c"debugDescription", c"T@\"NSString\",?,R,C"),
];

fn section_of(member: &CStr) -> Section {
    let optional = [c"debugDescription", c"setEnabled:", c"exception", c"methodClass"];
    Section { required: !optional.contains(&member), instance: true }
}

fn define(
    name: &'static CStr,
    adopted: Option<Protocol>,
    tables: &[Methods],
    properties: Properties,
) -> Protocol {
    let lock = &mut model::lock();
    let mut data = ProtocolData {
        adopted: adopted.into_iter().collect(),
        is_built_in: true,
        ..ProtocolData::default()
    };
    for method in tables.iter().copied().flatten() {
        let section = section_of(method.name);
        let spec = method.spec(lock);
        data.methods[section.index()].push(MethodDescription {
            name: spec.selector.into(),
            types: spec.types,
            extended_types: None,
        });
    }
    for &(name, attributes) in properties {
        // As in a compiled protocol, an optional property is listed with the required ones too.
        for required in [true].into_iter().chain((!section_of(name).required).then_some(false)) {
            let section = Section { required, instance: true };
            data.properties[section.index()].push(Property::new(name.into(), attributes));
        }
    }
    let protocol = Protocol(Box::leak(Box::new(ProtocolRecord {
        isa: PROTOCOL.class(),
        name: Text::new(name),
    })));
    protocol.define(lock, data);
    protocol
}

pub fn install() {
    let methods = [object::IDENTITY, object::COUNTING, object::INTROSPECTION];
    let root = define(c"NSObject", None, &methods, ROOT_PROPERTIES);
    define(c"NSCopying", None, &[string::COPYING], &[]);
    define(c"AspectToken", Some(root), &[aspects::TOKEN, aspects::TOKEN_EXTRAS], &[]);
    define(c"AspectInfo", Some(root), &[aspects::INFO, aspects::INFO_EXTRAS], &[]);
}
