//! Links an image's classes, superclasses first.
//!
//! A superclass can be in an image whose constructor has yet to run, if two libraries need each
//! other or a library builds on the program's classes. Its subclasses wait for it.

use std::mem;

use smallvec::SmallVec;

use super::records::{FullClass, Sections};
use super::{displaced, layout};
use crate::abi::{Class, ClassFlags};
use crate::loader::register;
use crate::sys::Lock;

static WAITING: Lock<Vec<FullClass>> = Lock::new(Vec::new());

/// Gives the classes that are now ready, from this image or earlier ones, superclasses first.
pub fn link_all(sections: &Sections) -> Vec<Class> {
    let mut candidates = mem::take(&mut *WAITING.lock());
    for symbol in sections.classes().map(displaced::meant) {
        let Some(full) = symbol.take_over(sections) else {
            let images = [symbol.name().as_ptr().cast(), std::ptr::from_ref(sections).cast()];
            register::report_duplicate(symbol.name(), images);
            continue;
        };
        // Until it has its superclass the class is a root, so that using it ends in a report.
        full.tail().awaited.set(symbol.superclass().map(displaced::meant));
        full.class().link(full.class().metaclass(), None);
        candidates.push(full);
    }
    let mut linked = Vec::with_capacity(candidates.len());
    candidates.retain(|&full| link_with_ancestors(full.class(), &mut linked).is_none());
    WAITING.lock().append(&mut candidates);
    linked
}

fn link_with_ancestors(class: Class, linked: &mut Vec<Class>) -> Option<()> {
    let mut unlinked = SmallVec::<[FullClass; 8]>::new();
    let mut superclass = Some(class);
    while let Some(class) = superclass.filter(|class| !class.is(ClassFlags::REGISTERED)) {
        let full = FullClass::of(class)?;
        unlinked.push(full);
        superclass = match full.tail().awaited.get() {
            Some(symbol) => Some(symbol.class()?),
            None => None,
        };
    }
    for &full in unlinked.iter().rev() {
        full.tail().awaited.set(None);
        layout::place_ivars(full, superclass);
        register::finish(full.class(), superclass);
        linked.push(full.class());
        superclass = Some(full.class());
    }
    Some(())
}
