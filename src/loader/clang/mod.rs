//! Images compiled by clang with `-fobjc-runtime=gnustep-2.x`.
//!
//! Classes are used in place. Loading only links them and places their ivars; their lists are read
//! when they are first used. No lock is held while the program or the dynamic linker runs.

mod category;
mod class;
mod displaced;
mod layout;
mod members;
pub mod personality;
mod protocol;
mod records;
mod type_info;

pub use displaced::{displace_built_in_classes, user_of_built_in_classes};
pub use members::class_members;
pub use records::Sections;

use std::ptr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use self::records::{FullClass, MethodList, SelectorUse};
use super::{ClassLoaded, image, load_callback, load_queue, register};
use crate::abi::{Class, Imp};
use crate::dispatch;
use crate::model::{self, Guarded, Locked, observer, registry, typing};
use crate::selector::{Selector, known};

const SUPPORTED_VERSION: u64 = 0;

pub fn load_image(sections: &'static Sections, class_loaded: ClassLoaded) {
    let address = ptr::from_ref(sections).cast();
    if !register::begin_image(&sections.version, SUPPORTED_VERSION) {
        return;
    }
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
    image::announce(address);
    load_queue::run(
        classes.iter().filter_map(|&it| load_method(it, FullClass::of(it.metaclass())?.methods())),
        categories.iter().filter_map(|&(class, it)| load_method(class, it.class_methods)),
    );
    classes.into_iter().for_each(|class| load_callback::announce(class, ptr::null()));
}

fn load_method(class: Class, methods: Option<&MethodList>) -> Option<(Class, Imp)> {
    let method = MethodList::entries(methods).find(|it| it.name.selector() == known::LOAD)?;
    Some((class, method.imp))
}

/// The selector records of every image so far.
static SELECTORS: Guarded<Vec<&[SelectorUse]>> = Guarded::new(Vec::new());

fn register_selectors(sections: &Sections) {
    let records = sections.selectors.as_slice();
    // SAFETY: the names are in an image that is never unloaded.
    let mut intern = unsafe { Selector::static_interner(records.len()) };
    for record in records {
        record.register(&mut intern);
    }
    drop(intern);
    let mut lock = model::lock();
    SELECTORS.open(&mut lock).push(records);
    typing::note(&mut lock, records.iter().filter_map(SelectorUse::typing));
    drop(lock);
    if DO_ALIASES_MATTER.load(Relaxed) {
        dispatch::expect_aliases(records.iter().filter_map(SelectorUse::used));
    }
}

static DO_ALIASES_MATTER: AtomicBool = AtomicBool::new(false);

/// From now on, dispatch is told which selectors these images send with records of their own.
pub fn declare_aliases() {
    if !DO_ALIASES_MATTER.swap(true, Relaxed) {
        let images = SELECTORS.open(&mut model::lock()).clone();
        dispatch::expect_aliases(images.into_iter().flatten().filter_map(SelectorUse::used));
    }
}

/// Notes the types of the selectors in the images that were loaded before noting began.
pub fn note_typings(lock: &mut Locked) {
    let records = SELECTORS.open(lock).clone().into_iter().flatten();
    typing::note(lock, records.filter_map(SelectorUse::typing));
}
