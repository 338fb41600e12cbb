//! The classes that hooked objects have left. Few objects ever leave one, so these are kept apart
//! from their side data. An object is known by the address of its hooks.

use crate::abi::Class;
use crate::model::{Guarded, Locked};
use crate::sys::{HASHER, Map};

struct Former {
    by_object: Map<usize, Vec<Class>>,
    /// How many of those lists have each class, so that most disposals need not search them.
    counts: Map<Class, usize>,
}

static FORMER: Guarded<Former> =
    Guarded::new(Former { by_object: Map::with_hasher(HASHER), counts: Map::with_hasher(HASHER) });

impl Former {
    fn uncount(&mut self, class: Class) {
        if let Some(count) = self.counts.remove(&class).filter(|&count| count > 1) {
            self.counts.insert(class, count - 1);
        }
    }
}

pub fn of(lock: &mut Locked, object: usize) -> &[Class] {
    FORMER.open(lock).by_object.get(&object).map_or(&[], Vec::as_slice)
}

pub fn add(lock: &mut Locked, object: usize, class: Class) {
    let former = FORMER.open(lock);
    former.by_object.entry(object).or_default().push(class);
    *former.counts.entry(class).or_default() += 1;
}

/// Gives whether the object had left that class.
pub fn remove(lock: &mut Locked, object: usize, class: Class) -> bool {
    let former = FORMER.open(lock);
    let Some(classes) = former.by_object.get_mut(&object) else { return false };
    let Some(index) = classes.iter().position(|&it| it == class) else { return false };
    classes.swap_remove(index);
    former.uncount(class);
    true
}

pub fn forget(lock: &mut Locked, object: usize) {
    let former = FORMER.open(lock);
    for class in former.by_object.remove(&object).unwrap_or_default() {
        former.uncount(class);
    }
}

pub fn class_disposed(lock: &mut Locked, class: Class) {
    let former = FORMER.open(lock);
    if former.counts.remove(&class).is_some() {
        former.by_object.values_mut().for_each(|classes| classes.retain(|&it| it != class));
    }
}
