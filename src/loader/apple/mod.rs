//! Images compiled by clang for Apple's ABI, with `-fobjc-runtime=macosx-10.15`.
//!
//! Such code reaches every class and selector through a writable word. So the runtime makes its own
//! record for each class, and gives each word the one selector of its name. A class's lists are read
//! when it is first used. No lock is held while the program or the dynamic linker runs.
//!
//! Whatever names a class that has not been loaded waits, and is tried again after each later image.

mod class;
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
use super::{ClassLoaded, image, load_callback, load_queue, register};
use crate::abi::Class;
use crate::dispatch;
use crate::model::{observer, registry};
use crate::selector::Selector;
use crate::sys::Lock;

const SUPPORTED_VERSION: u64 = 1;

/// What still lacks a class.
#[derive(Default)]
struct Waiting {
    classes: Vec<&'static Definition>,
    /// Each with what it pointed at before it was given a future class.
    references: Vec<(&'static ClassReference, &'static Definition)>,
    ivars: Vec<&'static IvarStandIn>,
    categories: Vec<&'static Category>,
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

    let mut waiting = WAITING.lock().take().unwrap_or_default();
    waiting.classes.extend(class::define_all(sections, addresses.unwrap_or(0..usize::MAX)));
    let references = sections.class_references.as_slice().iter();
    let references = references.chain(sections.super_references.as_slice());
    waiting.references.extend(references.filter_map(|it| Some((it, it.definition()?))));
    waiting.ivars.extend(sections.ivar_stand_ins.as_slice());
    waiting.categories.extend(sections.categories.as_slice().iter().flatten());
    admit(waiting, Some(sections), class_loaded);
}

/// Follows the loading of an image of another ABI, which may have brought a class that is awaited.
pub fn resume(class_loaded: ClassLoaded) {
    let waiting = WAITING.lock().take();
    waiting.into_iter().for_each(|waiting| admit(waiting, None, class_loaded));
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
    waiting.ivars.retain(|ivar| !stand_in::bind_ivar(ivar));
    new.into_iter().for_each(literal::convert_strings);
    let mut categories: Vec<(Class, &Category)> = Vec::new();
    for category in mem::take(&mut waiting.categories) {
        match category.class.map(class::linked) {
            Some(Some(class)) => categories.push((class, category)),
            Some(None) => waiting.categories.push(category),
            // Its class was imported weakly, and is absent.
            None => {}
        }
    }
    let Waiting { classes: subclasses, references, ivars, categories: extensions } = &waiting;
    if subclasses.len() + references.len() + ivars.len() + extensions.len() > 0 {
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
