//! Images compiled by clang with `-fobjc-runtime=gnustep-2.x`.
//!
//! Classes are used in place. Loading only links them and places their ivars; their lists are read
//! when they are first used. No lock is held while the program or the dynamic linker runs.

mod category;
mod class;
mod layout;
mod load;
mod members;
pub mod personality;
mod protocol;
mod records;
mod type_info;

pub use load::LoadQueue;
pub use members::class_members;
pub use records::Sections;

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::register::complain;
use super::{ClassLoaded, image};
use crate::exception;
use crate::model::{observer, registry};
use crate::selector::Selector;
use crate::sys::refusal;

const SUPPORTED_VERSION: u64 = 0;
/// Takes the place of the version, so that a second call does nothing.
const LOADED: u64 = u64::MAX;

pub fn load_image(sections: &'static Sections, class_loaded: ClassLoaded) {
    let address = ptr::from_ref(sections).cast();
    match sections.version.load(Relaxed) {
        SUPPORTED_VERSION => sections.version.store(LOADED, Relaxed),
        LOADED => return,
        version => {
            let image = image::describe(address);
            return complain(refusal!(
                "{image} is ignored: its ABI version, {version}, is unknown"
            ));
        }
    }
    image::pin(address);
    exception::enable();

    register_selectors(sections);
    protocol::register_all(sections);
    let classes = class::link_all(sections);
    for alias in sections.aliases.as_slice() {
        if let (Some(name), Some(&Some(class))) = (alias.name, alias.class) {
            registry::add_alias(name, class);
        }
    }
    for &class in &classes {
        if registry::find(class.name) == Some(class) {
            class_loaded(class);
            observer::class_registered(class);
        }
    }
    let categories = category::attach_all(sections);
    load::run(&classes, &categories);
}

fn register_selectors(sections: &Sections) {
    let records = sections.selectors.as_slice();
    let mut intern = Selector::static_interner(records.len());
    for record in records {
        record.register(&mut intern);
    }
}
