//! GNUstep Base as clang builds it for libobjc2, such as 1.31.
//!
//! It leaves allocating, counting and pools to the runtime, and says so with a method of its
//! `NSAutoreleasePool`. What else it needs, it asks for through libobjc2's functions and variables.

mod kinds;
mod results;
mod sizes;
pub mod struct_setters;
mod weak_questions;

use super::{NO_FOUNDATION, base_classes, base_pool, weak_keys};
use crate::abi::{Class, ClassFlags, Text};
use crate::foundation::{self, Foundation};
use crate::hook::ASPECT_INFO;
use crate::loader::clang::{self, Sections};
use crate::loader::{Abi, symbols};
use crate::model::{self, registry};
use crate::selector::Selector;
use crate::sys::OrRecord;
use crate::{change, root};

static BASE: Foundation = Foundation {
    moves_weak_variables: true,
    autorelease_calls_runtime: true,
    compares_class_of: base_classes::is_bases,
    needs_pool: results::needs_pool,
    ..NO_FOUNDATION
};

fn has_method(class: Class, name: &'static std::ffi::CStr) -> bool {
    class.search(&mut model::lock(), Selector::named(name)).is_some()
}

pub fn is_base(sections: &Sections) -> bool {
    symbols::defined_beside(sections, "._OBJC_CLASS_GSMutableString").is_some()
}

pub fn is_loaded() -> bool {
    std::ptr::eq(foundation::current(), &BASE)
}

/// If objrt comes first in the link order, Base's references to its own `NSObject` and others have
/// been bound to the built-in classes.
pub fn is_preempted(sections: &Sections) -> bool {
    sections.lists_built_in_class() && is_base(sections)
}

/// Gives Base, and every image after it, Base's classes.
pub fn displace_built_in_classes(sections: &Sections) {
    if is_preempted(sections) {
        clang::displace_built_in_classes(sections);
    }
}

pub fn image_loaded() {
    if is_loaded() {
        results::find_classes();
        sizes::adapt();
        weak_keys::adapt();
    }
}

pub fn class_loaded(class: Class) {
    if Abi::of(class) == Some(Abi::Gnustep2) && class.name.bytes() == b"NSProxy" {
        root::add_hook_methods(class);
    }
    if Abi::of(class) != Some(Abi::Gnustep2)
        || class.name.bytes() != b"NSAutoreleasePool"
        || !has_method(class, c"_ARCCompatibleAutoreleasePool")
    {
        return;
    }
    foundation::register(&BASE);
    base_pool::adapt(class);
    kinds::adapt(class);
    if let Some(literals) = registry::find(Text::new(c"NSConstantString")) {
        literals.set(ClassFlags::IMMORTAL);
    }
    if let Some(root) = class.ancestry().last().filter(|root| !root.is(ClassFlags::BUILT_IN)) {
        root::add_hook_methods(root);
        root::add_missing_methods(root, weak_questions::ANSWERS);
        for ours in [&ASPECT_INFO, &root::ASPECT_TOKEN] {
            change::set_superclass(ours.class(), root).or_record();
        }
    }
}
