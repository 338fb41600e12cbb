//! Protocols. Each image has its own copies; references to them are pointed at one for each name.

use std::ptr;

use super::members::{basic_types, properties};
use super::records::{self, DeclarationList, ProtocolList, Sections};
use crate::model::{self, Locked, MethodDescription, PROTOCOL, Protocol, ProtocolData, Section};

/// Makes the record an object.
fn as_protocol(record: &'static records::Protocol) -> Option<Protocol> {
    record.name?;
    record.isa.set(PROTOCOL.class().as_ptr());
    // SAFETY: it now starts with a class and a name.
    Some(Protocol(unsafe { &*ptr::from_ref(record).cast() }))
}

fn unique(lock: &mut Locked, record: &'static records::Protocol) -> Option<Protocol> {
    Protocol::find_locked(lock, record.name?).or_else(|| as_protocol(record))
}

pub fn unique_list(lock: &mut Locked, list: Option<&ProtocolList>) -> Vec<Protocol> {
    ProtocolList::entries(list).filter_map(|&record| unique(lock, record?)).collect()
}

fn contents(lock: &mut Locked, record: &records::Protocol) -> ProtocolData {
    let adopted = unique_list(lock, record.adopted);
    let mut data = ProtocolData { adopted, ..ProtocolData::default() };
    for (required, instance) in [(true, true), (true, false), (false, true), (false, false)] {
        let index = Section { required, instance }.index();
        let (is_optional, is_class) = (usize::from(!required), usize::from(!instance));
        for method in DeclarationList::entries(record.methods[2 * is_optional + is_class]) {
            let types = basic_types(lock, method.name, method.extended_types);
            let name = method.name.selector().into();
            let extended_types = method.extended_types;
            data.methods[index].push(MethodDescription { name, types, extended_types });
        }
        for property in properties(record.properties[2 * is_class + is_optional]) {
            data.properties[index].push(property);
        }
    }
    data
}

pub fn register_all(sections: &Sections) {
    let lock = &mut model::lock();
    // Every name comes first, since a protocol can adopt one that is later in the section.
    let records = sections.protocols.as_slice().iter();
    let new: Vec<_> = records
        .filter_map(|record| Some((as_protocol(record)?.take_name(lock)?, record)))
        .collect();
    for (protocol, record) in new {
        let data = contents(lock, record);
        protocol.define(lock, data);
    }
    for reference in sections.protocol_references.as_slice() {
        if let Some(protocol) = reference.get().and_then(|record| unique(lock, record)) {
            // SAFETY: from now on only compiled code reads the word, as an object.
            unsafe { reference.as_ptr().cast::<Protocol>().write(protocol) };
        }
    }
}
