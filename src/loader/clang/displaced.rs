//! Built-in classes whose symbols have won over a library's own definitions, and that give way.
//!
//! Compiled code reads a class from one variable for each class, so changing that reaches all of it.
//! Other languages link to the class's own symbol, which is rebound. Records point at the class
//! itself too, and are corrected as each image is loaded, since a static link leaves them no symbol.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use super::records::{ClassSymbol, Sections};
use crate::abi::Class;
use crate::loader::rebind::{Rebinding, rebind};
use crate::loader::symbols;
use crate::sys::report;

/// Each built-in class, and the class that takes its place.
static DISPLACED: OnceLock<Vec<(Class, ClassSymbol)>> = OnceLock::new();

/// The first image whose classes or literals were bound to built-in classes for good.
static FIRST_USER: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

pub fn user_of_built_in_classes() -> Option<*const c_void> {
    Some(FIRST_USER.load(Relaxed).cast_const()).filter(|image| !image.is_null())
}

/// Makes the classes of this image take the place of the built-in ones of the same names.
pub fn displace_built_in_classes(sections: &Sections) {
    let with_own = |built_in: Class| {
        let own = symbols::defined_beside(sections, format_args!("._OBJC_CLASS_{built_in}"))?;
        // SAFETY: a symbol of that name is a class, in an image that is about to be pinned.
        Some((built_in, unsafe { ClassSymbol::at(own.cast()) }))
    };
    let built_in = sections.classes().filter_map(ClassSymbol::built_in);
    if DISPLACED.set(built_in.filter_map(with_own).collect()).is_err() {
        return;
    }
    for (built_in, own) in DISPLACED.wait() {
        let variable = symbols::exported(format_args!("._OBJC_REF_CLASS_{built_in}"));
        // SAFETY: a symbol of that name is a writable word that holds the class.
        if let Some(variable) = unsafe { variable.cast::<ClassSymbol>().as_mut() } {
            *variable = *own;
        }
    }
    rebind_symbols(DISPLACED.wait());
}

fn rebind_symbols(displaced: &[(Class, ClassSymbol)]) {
    let rebinding = |(built_in, own): &(Class, ClassSymbol)| Rebinding {
        from: built_in.as_ptr().addr(),
        to: own.address(),
    };
    let rebindings: Vec<_> = displaced.iter().map(rebinding).collect();
    // SAFETY: each is a class of the same name, in an image that is about to be pinned. This runs in
    // a constructor, and the dynamic linker loads one image at a time.
    if let Err(error) = unsafe { rebind(&rebindings) } {
        report(format_args!(
            "the symbols of the built-in classes cannot be given to the Foundation's: {error}. Link \
             the Foundation before objrt"
        ));
    }
}

/// The class that a compiled record means.
#[inline]
pub(super) fn meant(class: ClassSymbol) -> ClassSymbol {
    let mut displaced = DISPLACED.get().into_iter().flatten();
    displaced.find(|&&(built_in, _)| class == built_in.into()).map_or(class, |&(_, own)| own)
}

/// Corrects an image's string literals, and its own variables for classes.
pub(super) fn correct_references(sections: &Sections) {
    let of_literals = sections.strings.as_slice().iter().map(|literal| &literal.class);
    if DISPLACED.get().is_some() {
        for reference in sections.class_references.as_slice().iter().chain(of_literals) {
            reference.set(reference.get().map(meant));
        }
    } else if user_of_built_in_classes().is_none() {
        let superclasses = sections.classes().filter_map(ClassSymbol::superclass);
        let mut bound = superclasses.chain(of_literals.filter_map(Cell::get).take(1));
        if bound.any(|symbol| symbol.built_in().is_some()) {
            FIRST_USER.store(ptr::from_ref(sections).cast_mut().cast(), Relaxed);
        }
    }
}
