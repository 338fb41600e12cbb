//! libobjc2's methods of one object. They are in a subclass that the object has to itself, and that
//! ends with it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Class, ClassFlags, Imp, Object, Text};
use crate::arch::seldom;
use crate::change::{self, set_class};
use crate::compat::clang_base::struct_setters;
use crate::memory::SideData;
use crate::model::{self, pair};
use crate::selector::Selector;
use crate::sys::{Result, read_mostly, refuse};

read_mostly! {
    static IS_ANY_MADE: AtomicBool = AtomicBool::new(false);
}

/// What `object_getClass` gives. Until some object has such a class this reads no class, since
/// GCC's Base may ask about an object that it has marked as dead.
#[inline]
pub fn class_of(object: Object) -> Class {
    let class = object.class();
    if seldom(IS_ANY_MADE.load(Relaxed)) { class.skipping(ClassFlags::PRIVATE) } else { class }
}

/// What `object_addMethod_np` does.
pub fn add_method(object: Object, name: Selector, imp: Imp, types: Option<Text>) -> Result<bool> {
    let imp = struct_setters::replacement(object, name, imp, types).unwrap_or(imp);
    Ok(change::add_method(class_for_own_methods(object)?, name, imp, types))
}

/// The class to which the object's own methods are added. For a class, that is its metaclass.
pub fn class_for_own_methods(object: Object) -> Result<Class> {
    if object.is_tagged() {
        refuse!("the tagged value {object:p} cannot have methods of its own");
    }
    let is_own = |class: &Class| class.is(ClassFlags::PRIVATE | ClassFlags::META);
    if let Some(class) = Some(object.class()).filter(is_own) {
        return Ok(class);
    }
    // The list's lock keeps two threads from each giving the object a class.
    let mut own_classes =
        SideData::find_or_add(&object).own_classes.get_or_init(Box::default).lock();
    if let Some(class) = Some(object.class()).filter(is_own) {
        return Ok(class);
    }
    let class = pair::allocate_private(&mut model::lock(), object.class())?;
    own_classes.push(class);
    IS_ANY_MADE.store(true, Relaxed);
    // SAFETY: the object is alive, and the class adds no ivars.
    unsafe { set_class(object, class.as_ptr()) }?;
    Ok(class)
}
