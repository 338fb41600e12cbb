//! The built-in classes. Their records are static, and their methods are read on first use, like
//! those of any compiled class.

#[macro_use]
mod define;

mod aspects;
mod block;
mod error;
mod exception;
mod foundation;
pub mod gcc;
mod invocation;
mod object;
mod pool;
mod protocol;
mod proxy;
mod signature;
mod string;

pub use aspects::ASPECT_INFO;
pub use block::heap_block_class;
pub use define::{BuiltIn, built_in_members};
pub use exception::NS_EXCEPTION;
pub use invocation::NS_INVOCATION;
pub use object::NS_OBJECT;
pub use protocol::PROTOCOL;
pub use signature::NS_METHOD_SIGNATURE;
pub use string::NS_STRING;

pub fn install() {
    // Superclasses first.
    let classes = [
        &NS_OBJECT,
        &proxy::NS_PROXY,
        &PROTOCOL,
        &pool::NS_AUTORELEASE_POOL,
        &NS_METHOD_SIGNATURE,
        &NS_INVOCATION,
        &block::NS_BLOCK,
        &string::NS_STRING,
        &string::NS_CONSTANT_STRING,
        &string::HEAP_STRING,
        &string::TINY_STRING,
        &object::TAGGED_VALUE,
        &error::NS_ERROR,
        &NS_EXCEPTION,
        &ASPECT_INFO,
        &aspects::ASPECT_TOKEN,
    ];
    classes.iter().for_each(|class| class.install());
    block::install();
    protocol::install();
    for (tag, slot) in crate::abi::TAGGED_CLASSES.iter().enumerate().skip(1) {
        let class =
            if tag == string::TINY_TAG { &string::TINY_STRING } else { &object::TAGGED_VALUE };
        slot.store(class.class().as_ptr(), std::sync::atomic::Ordering::Release);
    }
}
