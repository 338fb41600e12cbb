//! Drops what caches and traits say of a class, once the class has changed.

use super::{cache, version};
use crate::abi::{Class, ClassFlags, Text};
use crate::model::{self, Locked, Ownership, registry};
use crate::selector::{Selector, SelectorFlags};
use crate::sys::Result;

/// Makes the class and those below it look `selector` up afresh.
pub fn invalidate(lock: &mut Locked, class: Class, selector: Selector) {
    if selector.is(SelectorFlags::AFFECTS_TRAITS) {
        invalidate_all(lock, class);
    } else if selector.is(SelectorFlags::CACHED) {
        for heir in class.heirs(lock, selector) {
            cache::evict(lock, heir, selector);
        }
    }
    version::raise();
}

/// Empties the caches of the class and those below it, and unsets their traits. A metaclass's
/// resolvers decide what its class has cached as missing, so that class's cache is emptied too.
pub fn invalidate_all(lock: &mut Locked, class: Class) {
    for below in class.subtree(lock) {
        below.clear(
            ClassFlags::TRAITS_KNOWN | ClassFlags::DEFAULT_COUNTING | ClassFlags::COUNT_DISTANCE,
        );
        cache::flush(lock, below);
        cache::flush(lock, below.non_meta());
    }
    version::raise();
}

/// Empties the caches of a class and those below it, or of every class.
pub fn flush_caches(class: Option<Class>) {
    let lock = &mut model::lock();
    let Some(class) = class else { return invalidate_everything(lock) };
    let sides = [class, class.metaclass()].into_iter();
    sides.filter(|side| side.has_data()).for_each(|side| invalidate_all(lock, side));
}

/// Empties the cache of every class, and unsets its traits.
pub fn invalidate_everything(lock: &mut Locked) {
    let is_root = |class: &Class| class.superclass().is_none() && class.has_data();
    registry::all().into_iter().filter(is_root).for_each(|root| invalidate_all(lock, root));
}

/// Gives a class a strong or a weak ivar layout, on which its traits depend.
pub fn set_ivar_layout(class: Class, ownership: Ownership, layout: Option<Text>) -> Result<()> {
    let lock = &mut model::lock();
    class.store_layout(lock, ownership, layout)?;
    invalidate_all(lock, class);
    Ok(())
}
