//! `Name_Aspects_`: the subclass that hooked objects move to, so that the other instances of their
//! class stay at full speed. It holds no hooks, and hides itself from `-class`.

use std::ffi::CString;
use std::mem;

use super::rules::{Code, Refusal};
use super::site_table;
use crate::abi::{Class, ClassFlags, Imp, Object, Sel, Text};
use crate::dispatch::{self, Arguments, Purpose};
use crate::foundation;
use crate::memory;
use crate::model::{Locked, Method, pair, registry};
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
    memory::is_immortal(object)
        || (foundation::current().compares_class_of)(object)
        || class.is(ClassFlags::HIDDEN | ClassFlags::PRIVATE)
        || hides_its_class()
}

/// The class that an object of `class` is to have while it is hooked.
pub fn choose(lock: &mut Locked, class: Class) -> Result<Class, Refusal> {
    if class.is(ClassFlags::HIDDEN) {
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

/// The class that an object of `class` is to have once its last hook has gone. Other libraries take a
/// hidden subclass that they find for their own, and an object must not lose what they put there.
pub fn after_last_hook(lock: &mut Locked, class: Class) -> Class {
    let mut has_more = |side: Class| {
        let is_ours = |method: Method| {
            [known::CLASS, known::SUPERCLASS].contains(&method.selector())
                && method.imp() as usize == answer_as_superclass as *const () as usize
        };
        !side.data(lock).methods.newest_first().all(is_ours)
            || side.declares_anything(lock)
            || site_table::class_hooks(lock, side).next().is_some()
    };
    let stays = !class.is(ClassFlags::HIDDEN) || has_more(class) || has_more(class.metaclass());
    if stays { class } else { class.visible() }
}

/// `class` and `superclass`: what the inherited method says, as if this subclass were not there.
extern "C-unwind" fn answer_as_superclass(receiver: Object, name: Sel) -> Option<Class> {
    let (class, selector) = (receiver.class(), name.canonical());
    // The object may have lost its last hook, and with it this class, since the send began.
    let hidden = class.ancestry().filter(|class| class.is(ClassFlags::HIDDEN)).last();
    let base = hidden.map_or(class, Class::visible);
    let imp = dispatch::implementation_for_send(base, selector, Some((receiver, Purpose::Super)))?;
    // SAFETY: both methods take no arguments and return a class.
    let answer = unsafe { ().call::<Option<Class>>(imp, receiver, selector) }?;
    if selector == known::SUPERCLASS && answer == base.non_meta() && hidden == Some(class) {
        return answer.superclass();
    }
    Some(answer.visible())
}
