//! Protocols. Each object file has its own copy of those that it uses, and every copy becomes an
//! object; the first of a name says what the protocol holds.

use std::ptr;

use super::classes::PROTOCOL;
use super::records::{self, Counted, Named};
use crate::abi::Text;
use crate::model::{self, MethodDescription, Protocol, ProtocolData, Section, typing};

pub fn handle(record: &'static records::Protocol) -> Protocol {
    // SAFETY: a loaded protocol starts with its class and its name.
    Protocol(unsafe { &*ptr::from_ref(record).cast() })
}

pub fn load(record: &'static records::Protocol) {
    let class = PROTOCOL.class();
    if record.isa.replace(class.as_ptr()) == class.as_ptr() {
        return;
    }
    records::protocols(record.adopted).for_each(load);
    let lock = &mut model::lock();
    if handle(record).take_name(lock).is_none() {
        return;
    }
    let adopted = records::protocols(record.adopted).map(handle).collect();
    let mut data =
        ProtocolData { adopted, omits_optional_methods: true, ..ProtocolData::default() };
    for (instance, list) in [(true, record.instance_methods), (false, record.class_methods)] {
        // SAFETY: a copy is loaded once, and has its lists to itself.
        for method in unsafe { descriptions(list) } {
            typing::note(lock, [method.typing()]);
            data.methods[Section { required: true, instance }.index()].push(method);
        }
    }
    // Even in place of a built-in protocol, since a Foundation adds methods to our class alone.
    handle(record).define(lock, data);
}

/// # Safety
/// `list` must be null, or a list whose selectors have not been registered.
unsafe fn descriptions(list: *mut Counted<Named>) -> Vec<MethodDescription> {
    // SAFETY: the list is null or not yet registered, and its entries follow the count's word.
    unsafe {
        let count = list.as_ref().map_or(0, |list| list.items().len());
        let names = (0..count).filter_map(|i| Named::register(list.add(1).cast::<Named>().add(i)));
        names
            .map(|name| MethodDescription {
                name,
                types: name.0.types.unwrap_or(Text::new(c"")),
                extended_types: None,
            })
            .collect()
    }
}
