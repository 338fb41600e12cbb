//! Protocols. An image's copies are hidden in it, so its references lead to its own.

use super::records::{self, MethodList, PropertyList, ProtocolList, Sections};
use crate::loader::protocol::{as_protocol, point_at_unique, unique};
use crate::model::{self, Locked, MethodDescription, Protocol, ProtocolData, Section};
use crate::selector::Selector;

pub fn unique_list(lock: &mut Locked, list: Option<&ProtocolList>) -> Vec<Protocol> {
    ProtocolList::entries(list).filter_map(|&record| unique(lock, record?)).collect()
}

fn contents(lock: &mut Locked, record: &records::Protocol) -> ProtocolData {
    let adopted = unique_list(lock, record.adopted).into_iter().collect();
    let mut data = ProtocolData { adopted, ..ProtocolData::default() };
    let sections = [(true, true), (true, false), (false, true), (false, false)]
        .map(|(required, instance)| Section { required, instance }.index());
    let methods = sections
        .into_iter()
        .zip(record.methods)
        .flat_map(|(section, list)| MethodList::entries(list).map(move |method| (section, method)));
    for (index, (section, method)) in methods.enumerate() {
        let all_extended = Some(record.extended_types).filter(|it| !it.is_null());
        data.methods[section].push(MethodDescription {
            // SAFETY: the name is in an image that is never unloaded.
            name: unsafe { Selector::intern_static(method.name) }.into(),
            types: method.types,
            // SAFETY: the array has an entry for each method.
            extended_types: all_extended.map(|all| unsafe { *all.add(index) }),
        });
    }
    for (instance, list) in [(true, record.instance_properties), (false, record.class_properties)] {
        // The optional properties are listed with the required ones, and marked from clang 18 on.
        for required in [true, false] {
            let listed = PropertyList::entries(list).filter(|it| required || it.is_optional());
            let section = &mut data.properties[Section { required, instance }.index()];
            listed.for_each(|it| section.push(it.into()));
        }
    }
    data
}

pub fn register_all(sections: &Sections) {
    let lock = &mut model::lock();
    let take_name = |&record: &&'static records::Protocol| {
        Some((as_protocol(&record.head)?.take_name(lock)?, record))
    };
    // Every name comes first, since a protocol can adopt one that is later in the section.
    let new: Vec<_> =
        sections.protocols.as_slice().iter().flatten().filter_map(take_name).collect();
    for (protocol, record) in new {
        let data = contents(lock, record);
        protocol.define(lock, data);
    }
    for reference in sections.protocol_references.as_slice() {
        point_at_unique(lock, reference);
    }
}
