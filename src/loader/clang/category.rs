//! Categories. One whose class is not there yet waits for a later image.

use std::mem;

use super::members::members;
use super::records::{Category, Sections};
use crate::abi::{Class, ClassFlags};
use crate::change::attach_category;
use crate::loader::symbols;
use crate::model::registry;
use crate::sys::Lock;

static WAITING: Lock<Vec<&Category>> = Lock::new(Vec::new());

/// Gives the categories that were attached, from earlier images and then from this one.
pub fn attach_all(sections: &Sections) -> Vec<(Class, &'static Category)> {
    let mut candidates = mem::take(&mut *WAITING.lock());
    candidates.extend(sections.categories.as_slice().iter().filter(|it| it.class_name.is_some()));
    let mut attached = Vec::new();
    for category in candidates {
        match category.class_name.and_then(registry::find).filter(|&it| !will_give_way(it)) {
            Some(class) => {
                attach(class, category);
                attached.push((class, category));
            }
            None => WAITING.lock().push(category),
        }
    }
    attached
}

/// Whether an image that is still to be loaded has its own class of this built-in one's name.
fn will_give_way(class: Class) -> bool {
    class.is(ClassFlags::BUILT_IN) && {
        let exported = symbols::exported(format_args!("._OBJC_CLASS_{class}"));
        !exported.is_null() && exported != class.as_ptr().cast()
    }
}

fn attach(class: Class, it: &Category) {
    if it.instance_methods.is_some() || it.instance_properties.is_some() || it.protocols.is_some() {
        attach_category(class, |lock| {
            members(lock, it.instance_methods, it.instance_properties, it.protocols)
        });
    }
    if it.class_methods.is_some() || it.class_properties.is_some() {
        let metaclass = class.metaclass();
        attach_category(metaclass, |lock| {
            members(lock, it.class_methods, it.class_properties, None)
        });
    }
}
