//! Links an image's classes, superclasses first.
//!
//! A superclass can be in an image whose constructor has yet to run, if two libraries need each
//! other or a library builds on the program's classes. Its subclasses wait for it.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::records::{FullClass, MethodList, Sections};
use super::{displaced, layout};
use crate::abi::{Class, ClassFlags, ClassRecord};
use crate::loader::{Abi, register};
use crate::sys::Lock;

static WAITING: Lock<Vec<Class>> = Lock::new(Vec::new());

/// Gives the classes that are now ready, from this image or earlier ones, superclasses first.
pub fn link_all(sections: &Sections) -> Vec<Class> {
    let mut candidates = mem::take(&mut *WAITING.lock());
    for class in sections.classes().map(displaced::meant) {
        if is_defined_here(class, sections) {
            prepare(class);
            candidates.push(class);
        } else {
            let images = [class.name.as_ptr().cast(), std::ptr::from_ref(sections).cast()];
            register::report_duplicate(class.name, images);
        }
    }
    let mut linked = Vec::with_capacity(candidates.len());
    for &class in &candidates {
        link_with_ancestors(class, &mut linked);
    }
    candidates.retain(|class| !class.is(ClassFlags::REGISTERED));
    WAITING.lock().append(&mut candidates);
    linked
}

/// Where two images export a class, the dynamic linker points both at one record. Its selectors
/// tell whose it is.
fn is_defined_here(class: Class, sections: &Sections) -> bool {
    let methods = |side| MethodList::entries(FullClass::of(side).methods());
    let mut all = methods(class.metaclass()).chain(methods(class));
    !class.is(ClassFlags::COMPILED)
        && all.next().is_none_or(|it| sections.selectors.contains(it.name))
}

/// Until it has its superclass the class is a root, so that using it ends in a report.
fn prepare(class: Class) {
    let metaclass = class.metaclass();
    FullClass::of(class).awaited.set(class.superclass().map(displaced::meant));
    register::take_over(class, Abi::Gnustep2.flags());
    metaclass.0.instance_size.store(size_of::<ClassRecord>(), Relaxed);
    class.link(metaclass, None);
}

fn link_with_ancestors(class: Class, linked: &mut Vec<Class>) {
    let mut unlinked = SmallVec::<[Class; 8]>::new();
    let mut next = Some(class);
    while let Some(class) = next.filter(|class| !class.is(ClassFlags::REGISTERED)) {
        if Abi::of(class) != Some(Abi::Gnustep2) {
            return;
        }
        unlinked.push(class);
        next = FullClass::of(class).awaited.get();
    }
    for &class in unlinked.iter().rev() {
        link(class);
        linked.push(class);
    }
}

fn link(class: Class) {
    let superclass = FullClass::of(class).awaited.take();
    layout::place_ivars(class, superclass);
    register::finish(class, superclass);
}
