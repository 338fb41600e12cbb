//! Base runs an object's destructors itself, in `finalize`, before the runtime hears of the death.
//! One of them may dispose of the object's class.

use std::mem;

use crate::abi::{Class, ClassFlags, Imp, Object, Sel};
use crate::change::{self, ClassHold};
use crate::compat::original::Original;
use crate::memory::weak;

static FINALIZE: Original = Original::new();

pub fn adapt(root: Class) {
    type Finalize = unsafe extern "C-unwind" fn(Object, Sel);
    // SAFETY: a send calls it with the method's own arguments.
    FINALIZE.replace_own(root, c"finalize", unsafe { mem::transmute::<Finalize, Imp>(finalize) });
}

/// # Safety
/// This must be a call of `finalize`.
unsafe extern "C-unwind" fn finalize(object: Object, _: Sel) {
    let class = object.class();
    let hold = if class.is(ClassFlags::COMPILED) { None } else { Some(ClassHold::new(class)) };
    // SAFETY: the method takes and returns nothing.
    unsafe { FINALIZE.call::<()>(object, ()) };
    if hold.is_some() && class.traits().contains(ClassFlags::WEAK_LAYOUT) {
        weak::destroy_layout_variables(object);
    }
    // Base goes on to read the object's class, so the object is left one that is never freed.
    if hold.as_ref().is_some_and(ClassHold::is_last)
        && let Some(lasting) = class.ancestry().find(|it| it.is(ClassFlags::COMPILED))
    {
        // SAFETY: the object is alive, and an instance of a superclass fits it.
        let _ = unsafe { change::set_class(object, lasting.as_ptr()) };
    }
}
