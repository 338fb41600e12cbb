//! Protocols. Each image has its own copies; references to them are pointed at one for each name.
//!
//! The dynamic linker binds the symbols of both a copy and a reference to the first image that has
//! them. That image may be loaded later than this one, as a program is later than its libraries.

use std::cell::Cell;
use std::ptr;

use super::members::{basic_types, properties};
use super::records::{self, DeclarationList, ProtocolList, Sections};
use crate::abi::Text;
use crate::loader::protocol::{
    ProtocolHead, ProtocolReference, as_protocol, point_at_unique, unique,
};
use crate::loader::symbols;
use crate::model::{self, Locked, MethodDescription, Protocol, ProtocolData, Section};
use crate::sys::Map;

pub fn unique_list(lock: &mut Locked, list: Option<&ProtocolList>) -> Vec<Protocol> {
    ProtocolList::entries(list).filter_map(|&record| unique(lock, record?)).collect()
}

fn contents(lock: &mut Locked, record: &records::Protocol) -> ProtocolData {
    let adopted = unique_list(lock, record.adopted).into_iter().collect();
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
        // On Apple's platforms the optional properties are listed with the required ones.
        let lists = &record.properties[2 * is_class..][is_optional..2];
        for property in lists.iter().copied().flat_map(properties) {
            data.properties[index].push(property);
        }
    }
    data
}

/// The copies that this image refers to, but that are in images which are yet to be loaded.
fn borrowed_copies(sections: &Sections) -> Map<Text, &'static ProtocolHead> {
    let referred = sections.protocol_references.as_slice().iter().filter_map(Cell::get);
    referred
        .filter(|&it| !it.is_object() && !sections.protocols.contains(ptr::from_ref(it).cast()))
        .filter_map(|record| Some((record.name?, record)))
        .collect()
}

/// The reference that the dynamic linker gives to compiled code.
fn reference_in_force(name: Text) -> Option<&'static ProtocolReference> {
    let address = symbols::exported(format_args!("._OBJC_REF_PROTOCOL_{name}"));
    // SAFETY: clang gives this name to a reference alone, and `dlsym` keeps its image loaded.
    unsafe { address.cast::<ProtocolReference>().as_ref() }
}

pub fn register_all(sections: &Sections) {
    let borrowed = borrowed_copies(sections);
    let in_force: Vec<_> = borrowed.keys().copied().filter_map(reference_in_force).collect();
    let lock = &mut model::lock();
    // A borrowed copy takes the name, since its reference may be out of `dlsym`'s sight. Its lists
    // cannot be read yet, so the contents are always those of this image's copy.
    let take_name = |record: &'static records::Protocol| {
        let holder = borrowed.get(&record.head.name?).copied().unwrap_or(&record.head);
        Some((as_protocol(holder)?.take_name(lock)?, record))
    };
    // Every name comes first, since a protocol can adopt one that is later in the section.
    let new: Vec<_> = sections.protocols.as_slice().iter().filter_map(take_name).collect();
    for (protocol, record) in new {
        let data = contents(lock, record);
        protocol.define(lock, data);
    }
    borrowed.into_values().for_each(|record| _ = as_protocol(record));
    for reference in sections.protocol_references.as_slice().iter().chain(in_force) {
        point_at_unique(lock, reference);
    }
}
