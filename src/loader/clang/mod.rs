//! Images compiled by clang with `-fobjc-runtime=gnustep-2.x`.
//!
//! Classes are used in place. Loading only links them and places their ivars; their lists are read
//! when they are first used. No lock is held while the program or the dynamic linker runs.

mod category;
mod class;
mod displaced;
mod layout;
mod load;
mod members;
pub mod personality;
mod protocol;
mod records;
mod type_info;

pub use displaced::{displace_built_in_classes, user_of_built_in_classes};
pub use load::LoadQueue;
pub use members::class_members;
pub use records::Sections;

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use self::records::SelectorUse;
use super::register::complain;
use super::{ClassLoaded, image, load_callback};
use crate::exception;
use crate::model::{self, Guarded, Locked, observer, registry, typing};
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
    displaced::correct_references(sections);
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
    classes.into_iter().for_each(|class| load_callback::announce(class, ptr::null()));
}

/// The selector records of every image so far.
static SELECTORS: Guarded<Vec<&[SelectorUse]>> = Guarded::new(Vec::new());

fn register_selectors(sections: &Sections) {
    let records = sections.selectors.as_slice();
    let mut intern = Selector::static_interner(records.len());
    for record in records {
        record.register(&mut intern);
    }
    drop(intern);
    let lock = &mut model::lock();
    SELECTORS.open(lock).push(records);
    typing::note(lock, records.iter().filter_map(SelectorUse::typing));
}

/// Notes the types of the selectors in the images that were loaded before noting began.
pub fn note_typings(lock: &mut Locked) {
    let records = SELECTORS.open(lock).clone().into_iter().flatten();
    typing::note(lock, records.filter_map(SelectorUse::typing));
}
