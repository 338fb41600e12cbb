//! The methods of the built-in classes. They are read on first use, like those of a compiled class.

mod aspects;
mod block;
mod boxing;
pub mod debugger;
mod define;
mod error;
mod exception;
mod invocation;
mod object;
mod pool;
mod protocol;
mod proxy;
mod signature;
pub mod string;

use std::sync::atomic::Ordering::Release;

pub use aspects::{ASPECT_TOKEN, add_hook_methods};
pub use block::install_classes_of_literals;
pub(crate) use define::*;
pub use invocation::INVOCATION;
pub use object::{COUNTING, FORWARDING, NS_OBJECT};
pub use protocol::{PROTOCOL_AS_OBJECT, as_protocol};
pub use signature::SIGNATURE;

use crate::abi::{TAGGED_CLASSES, TINY_TAG};

pub fn install() {
    // Superclasses first.
    let definitions: [&[Definition]; _] = [
        &object::CLASSES,
        &proxy::CLASSES,
        &protocol::CLASSES,
        &pool::CLASSES,
        &signature::CLASSES,
        &invocation::CLASSES,
        &string::CLASSES,
        &error::CLASSES,
        &exception::CLASSES,
        &aspects::CLASSES,
    ];
    definitions.into_iter().flatten().for_each(Definition::install);
    pool::install();
    block::install();
    protocol::install();
    for (tag, slot) in TAGGED_CLASSES.iter().enumerate().skip(1) {
        let class = if tag == TINY_TAG { &string::TINY_STRING } else { &object::TAGGED_VALUE };
        slot.store(class.class().as_ptr(), Release);
    }
}
