//! Protocol records that become objects where they are. Each image has its own copy of a protocol,
//! and references are pointed at one copy for each name.

use std::cell::Cell;
use std::ptr;

use crate::abi::{ClassRecord, Text};
use crate::model::{Locked, PROTOCOL, Protocol};

/// The words that every protocol starts with, whoever made it.
#[repr(C)]
pub struct ProtocolHead {
    /// A small number, until it is given its class.
    pub isa: Cell<*const ClassRecord>,
    pub name: Option<Text>,
}

impl ProtocolHead {
    pub fn is_object(&self) -> bool {
        self.isa.get().addr() > usize::from(u8::MAX)
    }
}

/// The variable that `@protocol(Name)` reads.
pub type ProtocolReference = Cell<Option<&'static ProtocolHead>>;

/// Makes the record an object, unless it is one.
pub fn as_protocol(record: &'static ProtocolHead) -> Option<Protocol> {
    record.name?;
    if !record.is_object() {
        record.isa.set(PROTOCOL.class().as_ptr());
    }
    // SAFETY: it now starts with a class and a name.
    Some(Protocol(unsafe { &*ptr::from_ref(record).cast() }))
}

pub fn unique(lock: &mut Locked, record: &'static ProtocolHead) -> Option<Protocol> {
    Protocol::find_locked(lock, record.name?).or_else(|| as_protocol(record))
}

pub fn point_at_unique(lock: &mut Locked, reference: &ProtocolReference) {
    if let Some(protocol) = reference.get().and_then(|record| unique(lock, record)) {
        // SAFETY: every protocol starts with a head.
        reference.set(Some(unsafe { &*protocol.object().as_ptr() }));
    }
}
