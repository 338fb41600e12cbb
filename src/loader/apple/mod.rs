//! Images compiled by clang for Apple's ABI, with `-fobjc-runtime=macosx-10.15`.
//!
//! Classes are used in place. Such code reaches every selector through a writable word, which is
//! given the one selector of its name. A class's lists are read when it is first used. No lock is held
//! while the program or the dynamic linker runs.
//!
//! Whatever names a class that has not been loaded waits, and is tried again after each later image.

mod class;
mod fixed_offsets;
mod layout;
mod literal;
mod members;
pub mod personality;
mod protocol;
mod records;
mod stand_in;

pub use class::future_class;
pub use members::{class_members, defines, uses_arc};
pub use records::Sections;

use std::{mem, ptr};

use self::records::{Category, ClassReference, Definition, IvarStandIn};
use super::relocations::LoadedImage;
use super::{ClassLoaded, image, load_callback, load_queue, register};
use crate::abi::Class;
use crate::dispatch;
use crate::model::{observer, registry};
use crate::selector::Selector;
use crate::sys::Lock;

const SUPPORTED_VERSION: u64 = 1;

/// What still lacks a class. Each record has its class's symbol beside it, since its own word changes.
#[derive(Default)]
struct Waiting {
    classes: Vec<Class>,
    references: Vec<(&'static ClassReference, &'static Definition)>,
    addresses: Vec<stand_in::Address>,
    ivars: Vec<(&'static IvarStandIn, &'static Definition)>,
    categories: Vec<(&'static Category, &'static Definition)>,
}

// SAFETY: the records are in images that are never unloaded, and are written only by the thread that
// has taken them out of `WAITING`.
unsafe impl Send for Waiting {}

static WAITING: Lock<Option<Waiting>> = Lock::new(None);

pub fn load_image(sections: &'static Sections, class_loaded: ClassLoaded) {
    if !register::begin_image(&sections.version, SUPPORTED_VERSION) {
        return;
    }
    let addresses = image::extent(ptr::from_ref(sections).cast()).map(|(addresses, _)| addresses);
    if let Some(addresses) = &addresses {
        personality::note_image(sections, addresses);
        dispatch::note_minding_code(addresses.clone());
    }
    register_selectors(sections);
    protocol::register_all(sections);

    // SAFETY: the image is pinned.
    let image = unsafe { LoadedImage::holding(ptr::from_ref(sections).addr()) };
    stand_in::restore_own_symbols(sections, image);

    let mut waiting = WAITING.lock().take().unwrap_or_default();
    waiting.classes.extend(class::define_all(sections, &addresses.unwrap_or(0..usize::MAX)));
    waiting.addresses.extend(stand_in::addresses(sections, image));
    let references = sections.class_references.as_slice().iter();
    let references = references.chain(sections.super_references.as_slice());
    waiting.references.extend(references.filter_map(|it| Some((it, it.definition()?))));
    let ivars = sections.ivar_stand_ins.as_slice().iter();
    waiting.ivars.extend(ivars.filter_map(|it| Some((it, it.class.get()?))));
    // A category has no class if that was imported weakly, and is absent.
    let categories = sections.categories.as_slice().iter().flatten();
    waiting.categories.extend(categories.filter_map(|&it| Some((it, it.class.get()?))));
    admit(waiting, Some(sections), class_loaded);
}

/// Follows the loading of an image of another ABI, which may have brought a class that is awaited.
pub fn resume(class_loaded: ClassLoaded) {
    let waiting = WAITING.lock().take();
    if let Some(waiting) = waiting {
        admit(waiting, None, class_loaded);
    }
}

fn register_selectors(sections: &Sections) {
    let references = sections.selector_references.as_slice();
    // SAFETY: the names are in an image that is never unloaded.
    let mut intern = unsafe { Selector::static_interner(references.len()) };
    references.iter().for_each(|reference| reference.bind(&mut intern));
}

fn admit(mut waiting: Waiting, new: Option<&'static Sections>, class_loaded: ClassLoaded) {
    let classes = class::link_all(&mut waiting.classes);
    waiting.references.retain(|&(reference, definition)| !class::bind(reference, definition));
    waiting.ivars.retain(|&(ivar, class)| !stand_in::bind_ivar(ivar, class));
    waiting.addresses.retain_mut(|address| !stand_in::bind_address(address));
    if let Some(sections) = new {
        fixed_offsets::require_unmoved(sections);
        literal::convert_strings(sections);
    }
    let mut categories: Vec<(Class, &Category)> = Vec::new();
    for (category, symbol) in mem::take(&mut waiting.categories) {
        match class::linked(symbol) {
            Some(class) => categories.push((class, category)),
            None => waiting.categories.push((category, symbol)),
        }
    }
    let Waiting { classes: subclasses, references, addresses, ivars, categories: extensions } =
        &waiting;
    if subclasses.len() + references.len() + addresses.len() + ivars.len() + extensions.len() > 0 {
        *WAITING.lock() = Some(waiting);
    }

    for &class in classes.iter().filter(|&&class| registry::find(class.name) == Some(class)) {
        class_loaded(class);
        observer::class_registered(class);
    }
    categories.iter().for_each(|&(class, category)| members::attach(class, category));
    if let Some(sections) = new {
        literal::make_empty_collections();
        image::announce(ptr::from_ref(sections).cast());
    }
    load_queue::run(
        classes.iter().filter_map(|&class| Some((class, class::load_method(class)?))),
        categories.iter().filter_map(|&(class, it)| Some((class, it.load_method()?))),
    );
    classes.into_iter().for_each(|class| load_callback::announce(class, ptr::null()));
}
