//! Class pairs made at run time: allocating, registering, duplicating and freeing them.

use std::mem::offset_of;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::{Locked, Members, MethodKind, MethodSpec, observer, registry, revision};
use crate::abi::{Class, ClassFlags, ClassInfo, ClassRecord, TAGGED_CLASSES, Text, WholeClass};
use crate::sys::{Result, refuse};

const RECORD: usize = size_of::<WholeClass>();

/// A record that owns a copy of its name, which follows the caller's extra bytes.
struct Owned(Class);

impl Owned {
    fn new(
        name: Text,
        flags: ClassFlags,
        instance_size: usize,
        extra_bytes: usize,
    ) -> Result<Owned> {
        let text = name.c_str().to_bytes_with_nul();
        // SAFETY: the record and the name are written inside the allocation, if there is one.
        unsafe {
            let start =
                libc::calloc(1, extra_bytes.saturating_add(RECORD + text.len())).cast::<u8>();
            if start.is_null() {
                refuse!("no memory for class {name} with {extra_bytes} extra bytes");
            }
            let copy = start.add(RECORD + extra_bytes);
            copy.copy_from(text.as_ptr(), text.len());
            let name = Text::borrow(std::ffi::CStr::from_ptr(copy.cast()));
            let place = start.cast::<WholeClass>();
            place.write(WholeClass::new(place, ClassInfo::new(name, instance_size), flags));
            Ok(Owned(Class(&*start.cast())))
        }
    }

    /// Puts the record at `place`. Its info stays in the allocation.
    ///
    /// # Safety
    /// `place` must have room for a record, for as long as the class lasts.
    unsafe fn move_to(self, place: *mut ClassRecord) -> Owned {
        let class = self.into_class();
        // SAFETY: the place has room, and the info is freed only with the class.
        unsafe {
            place.write(ClassRecord::new(&**class.0, class.flags()));
            Owned(Class(&*place))
        }
    }

    fn into_class(self) -> Class {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: nothing links to the class any more, and its info is in what `calloc` gave.
        unsafe {
            self.0.free_data();
            let info = ptr::from_ref::<ClassInfo>(self.0.0);
            libc::free(info.byte_sub(offset_of!(WholeClass, info)).cast_mut().cast());
        }
    }
}

pub fn allocate(superclass: Option<Class>, name: Text, extra_bytes: usize) -> Result<Class> {
    allocate_locked(&mut super::lock(), superclass, name, extra_bytes)
}

pub fn allocate_locked(
    lock: &mut Locked,
    superclass: Option<Class>,
    name: Text,
    extra_bytes: usize,
) -> Result<Class> {
    check_superclass(superclass, name)?;
    let (class, metaclass) = new_records(superclass, name, ClassFlags::empty(), extra_bytes)?;
    join(lock, class, metaclass, superclass)
}

/// Like `allocate`, with the class and its metaclass at these places.
///
/// # Safety
/// Each place must be null or have room for a record, for as long as the class lasts.
pub unsafe fn initialize(
    lock: &mut Locked,
    superclass: Option<Class>,
    name: Text,
    places: [*mut ClassRecord; 2],
    flags: ClassFlags,
) -> Result<Class> {
    check_new(superclass, name)?;
    places.iter().try_for_each(|&place| check_place(place, name))?;
    if places[0] == places[1] {
        refuse!("class {name} and its metaclass cannot be at one address");
    }
    let (class, metaclass) = new_records(superclass, name, flags, 0)?;
    // SAFETY: each place has room, and holds no class.
    let (class, metaclass) = unsafe { (class.move_to(places[0]), metaclass.move_to(places[1])) };
    join(lock, class, metaclass, superclass)
}

/// Refuses what `allocate` would.
pub fn check_new(superclass: Option<Class>, name: Text) -> Result<()> {
    check_superclass(superclass, name)?;
    registry::check_name(name)
}

pub fn check_place(place: *mut ClassRecord, name: Text) -> Result<()> {
    if place.is_null() || !place.is_aligned() || registry::has_class_at(place.addr()) {
        refuse!("class {name} cannot be made at {place:p}: that is not free, aligned memory");
    }
    Ok(())
}

fn check_superclass(superclass: Option<Class>, name: Text) -> Result<()> {
    if let Some(unfit) = superclass.filter(|s| s.is_meta() || !s.is(ClassFlags::REGISTERED)) {
        refuse!("{unfit} cannot be the superclass of {name}: it is not a registered class");
    }
    Ok(())
}

fn new_records(
    superclass: Option<Class>,
    name: Text,
    flags: ClassFlags,
    extra_bytes: usize,
) -> Result<(Owned, Owned)> {
    let size = superclass.map_or(size_of::<usize>(), Class::instance_size);
    let class = Owned::new(name, flags, size, extra_bytes)?;
    Ok((class, Owned::new(name, ClassFlags::META, RECORD, extra_bytes)?))
}

fn join(
    lock: &mut Locked,
    class: Owned,
    metaclass: Owned,
    superclass: Option<Class>,
) -> Result<Class> {
    class.0.link(metaclass.0, superclass);
    class.0.require_alignment(superclass.map_or(0, Class::alignment_log2));
    registry::reserve_name(class.0)?;
    // A superclass that is disposed of must know of all its subclasses.
    class.0.data(lock);
    metaclass.into_class().data(lock);
    Ok(class.into_class())
}

pub fn register(class: Class) -> Result<()> {
    let mut lock = super::lock();
    if class.is(ClassFlags::META | ClassFlags::REGISTERED) {
        refuse!("{class} cannot be registered: it is not a class under construction");
    }
    for side in [class.metaclass(), class] {
        side.set(ClassFlags::REGISTERED);
        side.note_typings(&mut lock, usize::MAX);
    }
    revision::note_change();
    drop(lock);
    observer::class_registered(class);
    Ok(())
}

/// A registered class with copies of the original's members, and the same metaclass.
pub fn duplicate(original: Class, name: Text, extra_bytes: usize) -> Result<Class> {
    let mut lock = super::lock();
    if original.is_meta() || !original.is(ClassFlags::REGISTERED) {
        refuse!("{original} cannot be duplicated: it is not a registered class");
    }
    let copy = Owned::new(name, ClassFlags::empty(), original.instance_size(), extra_bytes)?;
    copy.0.isa.store(original.metaclass().as_ptr(), Relaxed);
    copy.0.counterpart.store(original.metaclass().as_ptr(), Relaxed);
    copy.0.0.superclass.store(original.0.superclass.load(Relaxed), Relaxed);
    copy.0.version.store(original.version.load(Relaxed), Relaxed);
    copy.0.require_alignment(original.alignment_log2());
    registry::reserve_name(copy.0)?;
    let copy = copy.into_class();
    copy_members(&mut lock, original, copy);
    original.metaclass().data(&mut lock).duplicates += 1;
    copy.set(ClassFlags::REGISTERED);
    drop(lock);
    observer::class_registered(copy);
    Ok(copy)
}

/// A subclass for one object. It has its superclass's name and metaclass, and no name leads to it.
pub fn allocate_private(lock: &mut Locked, superclass: Class) -> Result<Class> {
    let inherited = ClassFlags::INITIALIZED | ClassFlags::IMMORTAL | ClassFlags::PROTOCOL;
    let flags = ClassFlags::PRIVATE | ClassFlags::REGISTERED | superclass.flags() & inherited;
    let class = Owned::new(superclass.name, flags, superclass.instance_size(), 0)?.into_class();
    let metaclass = superclass.metaclass();
    for (link, to) in [
        (&class.isa, metaclass),
        (&class.counterpart, metaclass),
        (&class.0.superclass, superclass),
    ] {
        link.store(to.as_ptr(), Relaxed);
    }
    metaclass.data(lock).duplicates += 1;
    class.data(lock);
    Ok(class)
}

fn copy_members(lock: &mut Locked, original: Class, copy: Class) {
    let declared = original.declarations_locked(lock);
    let ivars = declared.ivars.oldest_first().into_iter().cloned().collect();
    let properties = declared.properties.newest_first().map(|it| it.duplicate()).collect();
    let protocols = declared.protocols.newest_first().copied().collect();
    let from = original.data(lock);
    let layouts = Some(from.layouts.clone());
    let methods = from.methods.newest_first().map(|method| {
        let (selector, types, imp) = (method.selector(), method.types(), method.imp());
        MethodSpec { selector, types, imp, kind: MethodKind::Ordinary }
    });
    let members = Members { methods: methods.collect(), ivars, properties, protocols, layouts };
    copy.add_members(lock, members);
}

/// The records that go with a class: a duplicate has no metaclass of its own.
pub fn records(class: Class) -> impl Iterator<Item = Class> {
    let metaclass = class.metaclass();
    std::iter::once(class).chain((metaclass.non_meta() == class).then_some(metaclass))
}

/// Takes the class out of the tree.
pub fn unlink(lock: &mut Locked, class: Class) {
    if class.metaclass().non_meta() != class {
        class.metaclass().data(lock).duplicates -= 1;
    }
    records(class).for_each(|side| side.detach(lock));
    revision::note_change();
}

/// # Safety
/// The class must have been made at run time and unlinked, and must not be used again.
pub unsafe fn free(class: Class) {
    records(class).for_each(|side| drop(Owned(side)));
}

/// Refuses a class that cannot be disposed of. Gives the hidden subclass that must go first, if any.
pub fn check_disposable(lock: &mut Locked, class: Class) -> Result<Option<Class>> {
    let metaclass = class.metaclass();
    if class.is(ClassFlags::META | ClassFlags::COMPILED) {
        refuse!("{class} cannot be disposed of: it is not a class made at run time");
    }
    if metaclass.non_meta() == class && metaclass.data(lock).duplicates > 0 {
        refuse!("class {class} cannot be disposed of before its duplicates");
    }
    if TAGGED_CLASSES.iter().any(|holder| holder.load(Relaxed) == class.as_ptr()) {
        refuse!("class {class} cannot be disposed of: it is the class of tagged values");
    }
    let mut below = class.subtree(lock).into_iter().filter(|c| *c != class && !c.is_meta());
    if let Some(subclass) = below.clone().find(|subclass| !subclass.is(ClassFlags::HIDDEN)) {
        refuse!("class {class} cannot be disposed of before its subclass {subclass}");
    }
    Ok(below.next())
}
