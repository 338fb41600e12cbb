//! Keeps caches, traits and hooks right as classes change.

use super::cache;
use crate::abi::{Class, ClassFlags};
use crate::model::{self, Locked, registry};
use crate::seam;
use crate::selector::{Selector, SelectorFlags};

pub use cache::evict as forget_here;

pub fn method_added(lock: &mut Locked, class: Class, selector: Selector) {
    if selector.is(SelectorFlags::LAYERED) {
        seam::rebind_hooks(lock, class, Some(selector));
    }
    if selector.is(SelectorFlags::AFFECTS_TRAITS) {
        reshaped(lock, class);
    } else {
        forget(lock, class, selector);
    }
}

/// Makes the class and those below it look `selector` up afresh.
pub fn forget(lock: &mut Locked, class: Class, selector: Selector) {
    if selector.is(SelectorFlags::CACHED) {
        class.subtree(lock).into_iter().for_each(|below| cache::evict(lock, below, selector));
    }
}

/// Drops all that was worked out from the methods of this class. A metaclass's resolvers decide
/// what its class has cached as missing, so that goes too.
pub fn reshaped(lock: &mut Locked, class: Class) {
    for below in class.subtree(lock) {
        below.clear(ClassFlags::TRAITS_KNOWN | ClassFlags::DEFAULT_COUNTING);
        cache::flush(lock, below);
        cache::flush(lock, below.non_meta());
    }
}

/// The class has a new superclass.
pub fn moved(lock: &mut Locked, class: Class) {
    seam::rebind_hooks(lock, class, None);
    reshaped(lock, class);
}

/// Empties the caches of a class and those below it, or of every class.
pub fn flush_caches(class: Option<Class>) {
    let roots = || registry::all().into_iter().filter(|class| class.superclass().is_none());
    let lock = &mut model::lock();
    let tops = class.map_or_else(|| roots().collect(), |class| vec![class, class.metaclass()]);
    tops.into_iter().filter(|top| top.has_data()).for_each(|top| reshaped(lock, top));
}
