//! Makes a class of each compiled record, in place, and links it to its superclass.
//!
//! A class's `compiled[0]` holds its contents, and `compiled_extra` the symbol of its superclass.

use std::cell::Cell;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use smallvec::SmallVec;

use super::layout;
use super::records::{
    ClassReference, ContentFlags, Contents, Definition, EmittedClass, Form, MethodList, Sections,
};
use crate::abi::{Class, ClassFlags, ClassInfo, ClassRecord, Imp, Text, WholeClass};
use crate::loader::{Abi, register};
use crate::model::{self, registry};
use crate::sys::{HASHER, Lock, Map};

/// The classes that were handed out by name before they were defined.
static FUTURE: Lock<Map<Text, Class>> = Lock::new(Map::with_hasher(HASHER));

/// The info and the flags of a new class, and then of its metaclass.
fn new_sides(name: Text) -> [(&'static ClassInfo, ClassFlags); 2] {
    let infos = [size_of::<Class>(), size_of::<WholeClass>()].map(|it| ClassInfo::new(name, it));
    let ([info, meta_info], flags) = (&*Box::leak(Box::new(infos)), Abi::Apple.flags());
    [(info, flags), (meta_info, flags | ClassFlags::META)]
}

/// The class of this name, or else the one that it will be if an image of this ABI defines it.
pub fn future_class(name: Text) -> Class {
    registry::find(name).unwrap_or_else(|| {
        let name = model::lock().intern(name.c_str());
        *FUTURE.lock().entry(name).or_insert_with(|| {
            // SAFETY: the infos are never freed.
            let records = new_sides(name).map(|(it, flags)| unsafe { ClassRecord::new(it, flags) });
            let [class, metaclass] = &*Box::leak(Box::new(records));
            Class(class).link(Class(metaclass), None);
            Class(class)
        })
    })
}

/// What was compiled for a class or metaclass of this ABI; nothing for a future class.
pub(super) fn contents(side: Class) -> Option<&'static Contents> {
    let word = (Abi::of(side) == Some(Abi::Apple)).then(|| side.compiled[0].load(Acquire))?;
    // SAFETY: `take_over` stores nothing else in the word.
    unsafe { word.cast::<Contents>().as_ref() }
}

/// Nothing for a root class, or if the superclass was imported weakly and is absent.
pub(super) fn superclass_symbol(class: Class) -> Option<&'static Definition> {
    contents(class)?;
    // SAFETY: `take_over` stores nothing else in the word.
    unsafe { class.compiled_extra.load(Relaxed).cast::<Definition>().as_ref() }
}

/// Until it has its superclass the class is a root, so that using it ends in a report.
fn take_over(record: &'static EmittedClass) -> Option<Class> {
    let Form::Emitted(meta) = record.isa.get().form() else { return None };
    let (records, superclass) = ([record, meta], record.superclass.get());
    let contents = records.map(|it| it.contents.get());
    let name = contents[0].name;
    let future = FUTURE.lock().remove(&name);
    let sides = if let Some(class) = future {
        record.future.set(Some(class));
        meta.future.set(Some(class.metaclass()));
        [class, class.metaclass()]
    } else {
        // SAFETY: each record is five writable words that last for ever, and is not a class yet.
        unsafe {
            let sides = records.map(|it| Class(&*ptr::from_ref(it).cast()));
            for (side, (info, flags)) in sides.into_iter().zip(new_sides(name)) {
                side.take_over(info, flags);
            }
            sides[0].link(sides[1], None);
            sides
        }
    };
    let superclass = superclass.map_or(ptr::null(), ptr::from_ref);
    sides[0].compiled_extra.store(superclass.cast_mut().cast(), Relaxed);
    for (side, contents) in sides.into_iter().zip(contents) {
        side.compiled[0].store(ptr::from_ref(contents).cast_mut().cast(), Release);
    }
    Some(sides[0])
}

/// The class or metaclass that a symbol means, if there is one yet. A built-in class means whichever
/// has its name.
pub(super) fn meant(definition: &'static Definition) -> Option<Class> {
    let (name, is_meta) = match definition.form() {
        Form::Class(class) if !class.is(ClassFlags::BUILT_IN) => return Some(class),
        Form::Emitted(_) => return None,
        _ => name_of(definition),
    };
    registry::find(name).map(|class| if is_meta { class.metaclass() } else { class })
}

/// Like `meant`, but makes a class of a record, also of one whose image is yet to be loaded.
fn meant_or_made(definition: &'static Definition) -> Option<Class> {
    match definition.form() {
        Form::Emitted(it) if !it.contents.get().flags.contains(ContentFlags::META) => take_over(it),
        _ => meant(definition),
    }
}

/// Gives the classes that the image defines. They are yet to be linked.
pub(super) fn define_all(sections: &Sections, addresses: &Range<usize>) -> Vec<Class> {
    let mut classes = Vec::with_capacity(sections.classes.as_slice().len());
    for class in sections.classes.as_slice().iter().filter_map(|it| meant_or_made(it.get()?)) {
        // Where two images export a class, the dynamic linker points both at one record.
        let first = contents(class).map_or(class.name.as_ptr().cast(), ptr::from_ref);
        if addresses.contains(&first.addr()) {
            class.is_listed.store(true, Relaxed);
            classes.push(class);
        } else {
            register::report_duplicate(class.name, [first.cast(), ptr::from_ref(sections).cast()]);
        }
    }
    let with_load = sections.classes_with_load.as_slice().iter().filter_map(Cell::get);
    with_load.filter_map(meant).for_each(|class| class.has_load.store(true, Relaxed));
    classes
}

/// The class that a symbol means, if it is ready for use.
pub(super) fn linked(definition: &'static Definition) -> Option<Class> {
    meant(definition).filter(|class| class.is(ClassFlags::REGISTERED))
}

/// The name of the class that a symbol means, and whether it means the metaclass.
pub(super) fn name_of(definition: &'static Definition) -> (Text, bool) {
    match definition.form() {
        Form::Class(class) => (class.name, class.is_meta()),
        Form::Emitted(record) => {
            let contents = record.contents.get();
            (contents.name, contents.flags.contains(ContentFlags::META))
        }
        Form::StandIn { name, is_meta } => (name, is_meta),
    }
}

fn is_root(class: Class) -> bool {
    contents(class).is_some_and(|it| it.flags.contains(ContentFlags::ROOT))
}

/// Whether the class, or one that it inherits from, was imported weakly and is not there.
fn is_absent(definition: &'static Definition) -> bool {
    match meant_or_made(definition).map(Class::non_meta) {
        Some(class) if class.is(ClassFlags::REGISTERED) => false,
        Some(class) => superclass_symbol(class).map_or(!is_root(class), is_absent),
        None => definition.is_weak_stand_in(),
    }
}

/// Gives false if there is no such class yet. For the time being the word then has a future class
/// in place of a stand-in, or nil if the code allows for that.
pub(super) fn bind(reference: &ClassReference, definition: &'static Definition) -> bool {
    let class = meant_or_made(definition);
    if class.is_none_or(|it| !it.is(ClassFlags::REGISTERED)) && is_absent(definition) {
        reference.bind(None);
        return false;
    }
    match (class, definition.form()) {
        (Some(class), _) => reference.bind(Some(class)),
        (None, Form::StandIn { name, is_meta }) => {
            let future = future_class(name);
            reference.bind(Some(if is_meta { future.metaclass() } else { future }));
        }
        (None, _) => {}
    }
    class.is_some()
}

/// Gives the classes that are now ready, superclasses first, and leaves the others in the list.
pub(super) fn link_all(classes: &mut Vec<Class>) -> Vec<Class> {
    let mut ready = Vec::with_capacity(classes.len());
    classes.retain(|&class| link_with_ancestors(class, &mut ready).is_none());
    ready
}

fn link_with_ancestors(class: Class, ready: &mut Vec<Class>) -> Option<()> {
    let mut unlinked = SmallVec::<[_; 8]>::new();
    let mut superclass = Some(class);
    while let Some(class) = superclass.filter(|class| !class.is(ClassFlags::REGISTERED)) {
        unlinked.push((class, contents(class).filter(|_| class.is_listed.load(Relaxed))?));
        superclass = if is_root(class) { None } else { Some(meant(superclass_symbol(class)?)?) };
    }
    for &(class, contents) in unlinked.iter().rev() {
        let end = layout::place_ivars(class, contents, superclass);
        class.0.instance_size.store(end, Relaxed);
        register::finish(class, superclass);
        ready.push(class);
        superclass = Some(class);
    }
    Some(())
}

/// Reads no list unless the image has said that the class has a `+load`.
pub(super) fn load_method(class: Class) -> Option<Imp> {
    MethodList::load_method(
        contents(class.metaclass()).filter(|_| class.has_load.load(Relaxed))?.methods,
    )
}
