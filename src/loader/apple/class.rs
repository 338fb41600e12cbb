//! Makes the runtime's record for each compiled class, and links it to its superclass.

use std::ops::Range;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use smallvec::SmallVec;

use super::records::{
    ClassReference, CompiledClass, ContentFlags, Definition, Form, MethodList, Sections,
};
use super::{layout, stand_in};
use crate::abi::{Class, ClassFlags, ClassRecord, Imp, Text};
use crate::loader::{Abi, register};
use crate::model::{self, registry};
use crate::sys::{HASHER, Lock, Map};

/// The records that were handed out before their classes were defined.
static FUTURE: Lock<Map<Text, Class>> = Lock::new(Map::with_hasher(HASHER));

/// Until it has its superclass the class is a root, so that using it ends in a report.
fn allocate(name: Text) -> Class {
    let flags = Abi::Apple.flags();
    let [class, metaclass] = &*Box::leak(Box::new([
        ClassRecord::new(name, flags, size_of::<Class>()),
        ClassRecord::new(name, flags | ClassFlags::META, size_of::<ClassRecord>()),
    ]));
    Class(class).link(Class(metaclass), None);
    Class(class)
}

/// The class of this name, or else the record that it will have if an image of this ABI defines it.
pub fn future_class(name: Text) -> Class {
    registry::find(name).unwrap_or_else(|| {
        let name = model::lock().intern(name.c_str());
        *FUTURE.lock().entry(name).or_insert_with(|| allocate(name))
    })
}

/// What was compiled for a class of this ABI; nothing for a future class.
pub(super) fn compiled(class: Class) -> Option<&'static CompiledClass> {
    // SAFETY: `define` stores nothing else in the word.
    unsafe { class.non_meta().compiled_methods.load(Acquire).cast::<CompiledClass>().as_ref() }
}

/// Gives the classes that the image defines. They are yet to be linked.
pub(super) fn define_all(
    sections: &'static Sections,
    addresses: Range<usize>,
) -> Vec<&'static Definition> {
    let address = ptr::from_ref(sections).cast();
    let own = |listed: &Option<&'static Definition>| stand_in::own_definition((*listed)?, sections);
    let mut definitions: Vec<_> = sections.classes.as_slice().iter().filter_map(own).collect();
    // Where two images export a class, the dynamic linker points both at one record.
    definitions.retain(|definition| {
        let Some(record) = definition.compiled() else { return false };
        let is_here = addresses.contains(&ptr::from_ref(record.contents).addr());
        if is_here {
            define(record);
        } else {
            register::report_duplicate(
                record.contents.name,
                [ptr::from_ref(record).cast(), address],
            );
        }
        is_here
    });
    let with_load = sections.classes_with_load.as_slice().iter().filter_map(own);
    with_load.filter_map(Definition::compiled).for_each(|record| record.cache.set(ptr::null()));
    definitions
}

fn define(record: &'static CompiledClass) {
    let name = record.contents.name;
    let future =
        Some(FUTURE.lock()).filter(|all| !all.is_empty()).and_then(|mut it| it.remove(&name));
    let class = future.unwrap_or_else(|| allocate(name));
    class.compiled_methods.store(ptr::from_ref(record).cast_mut().cast(), Release);
    record.class.set(Some(class));
    record.isa.compiled().inspect(|meta| meta.class.set(Some(class.metaclass())));
}

/// The class or metaclass that a symbol stands for, if it has been defined.
#[inline]
fn defined(definition: &'static Definition) -> Option<Class> {
    match definition.form() {
        Form::Compiled(record) => record.class.get(),
        Form::StandIn { name, is_meta } => {
            stand_in::find(name).map(|class| if is_meta { class.metaclass() } else { class })
        }
    }
}

/// The class that a symbol stands for, if it is ready for use.
#[inline]
pub(super) fn linked(definition: &'static Definition) -> Option<Class> {
    defined(definition).filter(|class| class.is(ClassFlags::REGISTERED))
}

/// The name of the class that a symbol stands for, and whether it stands for the metaclass.
pub(super) fn name_of(definition: &'static Definition) -> (Text, bool) {
    match definition.form() {
        Form::Compiled(it) => (it.contents.name, it.contents.flags.contains(ContentFlags::META)),
        Form::StandIn { name, is_meta } => (name, is_meta),
    }
}

/// Whether the class, or one that it inherits from, was imported weakly and is not there.
#[cold]
fn is_absent(definition: &'static Definition) -> bool {
    match definition.compiled() {
        Some(record) => record.superclass.map_or(!record.is_root(), is_absent),
        None => definition.is_weak_stand_in() && defined(definition).is_none(),
    }
}

/// Gives false if the class is not defined yet. For the time being the word then has a future class,
/// or nil if the code allows for that.
#[inline]
pub(super) fn bind(reference: &ClassReference, definition: &'static Definition) -> bool {
    let class = defined(definition);
    if class.is_none_or(|it| !it.is(ClassFlags::REGISTERED)) && is_absent(definition) {
        reference.bind(None);
        return false;
    }
    reference.bind(class.or_else(|| match name_of(definition) {
        (name, true) => Some(future_class(name).metaclass()),
        (name, false) => Some(future_class(name)),
    }));
    class.is_some()
}

/// Gives the classes that are now ready, superclasses first, and leaves the others in the list.
pub(super) fn link_all(definitions: &mut Vec<&'static Definition>) -> Vec<Class> {
    let mut ready = Vec::with_capacity(definitions.len());
    definitions.retain(|&definition| link_with_ancestors(definition, &mut ready).is_none());
    ready
}

fn link_with_ancestors(definition: &'static Definition, ready: &mut Vec<Class>) -> Option<()> {
    let mut unlinked = SmallVec::<[_; 8]>::new();
    let mut next = Some(definition);
    let mut superclass = loop {
        let Some(definition) = next else { break None };
        let class = defined(definition)?;
        if class.is(ClassFlags::REGISTERED) {
            break Some(class);
        }
        let record = compiled(class).filter(|it| it.superclass.is_some() || it.is_root())?;
        unlinked.push((class, record.contents));
        next = record.superclass;
    };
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
    let record = compiled(class).filter(|record| record.cache.get().is_null())?;
    MethodList::load_method(record.isa.compiled()?.contents.methods)
}
