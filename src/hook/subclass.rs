//! `Name_Aspects_`: the subclass that hooked objects move to, so that the other instances of their
//! class stay at full speed. It holds no hooks, and hides itself from `-class`.

use std::ffi::CString;
use std::mem;

use super::object::has_hooks;
use super::rules::{Code, Refusal};
use crate::abi::{Class, ClassFlags, Imp, Object, Sel, Text};
use crate::dispatch::{self, Arguments};
use crate::foundation::{self, Habits};
use crate::memory::{self, Header};
use crate::model::{Locked, pair, registry};
use crate::selector::known;

/// Whether the object keeps its class when it is hooked: it is static; it already has a dynamic
/// subclass that someone else counts on; or it is a Foundation's, whose code compares the real
/// classes of its objects. Runs the program's code.
pub fn must_stay(object: Object) -> bool {
    let class = object.class();
    let hides_its_class = || {
        dispatch::initialize(class);
        dispatch::find_method(class, known::CLASS).is_some_and(|method| {
            // SAFETY: `class` takes no arguments and returns a class.
            (unsafe { ().call::<Option<Class>>(method.imp(), object, known::CLASS) }) != Some(class)
        })
    };
    let is_foundations = foundation::has_habit(Habits::COMPARES_REAL_CLASSES)
        || foundation::current().lifetimes.is_some() && Header::of(object).is_none();
    memory::is_immortal(object)
        || is_foundations
        || class.is(ClassFlags::HIDDEN | ClassFlags::PRIVATE)
        || hides_its_class()
}

/// The class that an object of `class` is to have while it is hooked.
pub fn choose(lock: &mut Locked, object: Object, class: Class) -> Result<Class, Refusal> {
    if class.is(ClassFlags::HIDDEN) || has_hooks(object) {
        return Ok(class);
    }
    let name = CString::new([class.name.bytes(), b"_Aspects_"].concat()).unwrap_or_default();
    // SAFETY: the class copies its name.
    let name = unsafe { Text::borrow(&name) };
    let is_ours = |found: &Class| *found != class && found.visible() == class;
    if let Some(subclass) = registry::find(name).filter(is_ours) {
        return Ok(subclass);
    }

    let subclass = pair::allocate_locked(lock, Some(class), name, 0)
        .map_err(|e| Code::FailedToAllocateClassPair.because(e))?;
    // SAFETY: an IMP is cast back to its real type before it is called.
    let imp = unsafe {
        mem::transmute::<extern "C-unwind" fn(Object, Sel) -> Option<Class>, Imp>(
            answer_as_superclass,
        )
    };
    for (side, base) in [(subclass, class), (subclass.metaclass(), class.metaclass())] {
        for selector in [known::CLASS, known::SUPERCLASS] {
            if let Some(inherited) = base.search(lock, selector) {
                side.store_method(lock, selector, imp, Some(inherited.types()));
            }
        }
        side.set(ClassFlags::HIDDEN | ClassFlags::REGISTERED);
    }
    Ok(subclass)
}

/// `class` and `superclass`: what the inherited method says, as if this subclass were not there.
extern "C-unwind" fn answer_as_superclass(receiver: Object, name: Sel) -> Option<Class> {
    let (class, selector) = (receiver.class(), name.canonical());
    // The object may have lost its last hook, and with it this class, since the send began.
    let hidden = class.ancestry().filter(|class| class.is(ClassFlags::HIDDEN)).last();
    let base = hidden.map_or(class, Class::visible);
    // SAFETY: both methods take no arguments and return a class.
    let answer = unsafe {
        ().call::<Option<Class>>(dispatch::implementation(base, selector)?, receiver, selector)
    }?;
    if selector == known::SUPERCLASS && answer == base.non_meta() && hidden == Some(class) {
        return answer.superclass();
    }
    Some(answer.visible())
}
