//! Stops a program whose ivars must move, although its code may hold their offsets as constants.
//!
//! Clang 19 and later use constants for a class if one file implements it and all its superclasses
//! below `NSObject`. They can be stale, unless clang has loaded the library of `crates/layout`.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::class;
use super::records::{Contents, IvarList, Sections};
use crate::abi::Class;
use crate::loader::relocations::LoadedImage;
use crate::sys::fatal;

fn refuse(class: Class, superclass: Class) -> ! {
    fatal(format_args!(
        "class {class} was compiled for a {superclass} that is smaller, so their ivars would overlap: \
         compile it with objrt-cc, or put each superclass's @implementation first in the file"
    ))
}

/// The class and those above it, up to `NSObject`. Nothing if clang cannot have seen them all.
fn lineage(mut class: Class) -> Option<Vec<(Class, &'static Contents)>> {
    let mut lineage = Vec::new();
    while class.name.bytes() != b"NSObject" {
        lineage.push((class, class::contents(class)?));
        class = class.superclass()?;
    }
    Some(lineage)
}

/// For a class whose ivars are about to move. Clang puts a constant offset in read-only memory.
pub fn require_writable(class: Class, contents: &Contents, superclass: Class) {
    if let Some(offset) = IvarList::entries(contents.ivars).find_map(|ivar| ivar.offset)
        && lineage(superclass).is_some()
    {
        let address = offset.as_ptr().addr();
        // SAFETY: the image holds a class's ivar, and so is pinned.
        let flags = unsafe { LoadedImage::holding(address) }.flags_at(address);
        if flags.is_some_and(|flags| flags & libc::PF_W == 0) {
            refuse(class, superclass);
        }
    }
}

/// A class that was implemented before a superclass has writable offsets, but the rest of its file
/// does not read them. `<objc/objrt-constructor.h>` ends each file's classes with a null.
pub fn require_unmoved(sections: &Sections) {
    let classes = sections.classes.as_slice();
    // With no null, the image is from an older clang or from objrt 0.1, and may well be right.
    if classes.iter().all(|it| it.get().is_some()) {
        return;
    }
    for file in classes.split(|it| it.get().is_none()).filter(|file| file.len() > 1) {
        let in_file = || file.iter().filter_map(Cell::get).filter_map(class::linked);
        for class in in_file().filter(|&class| has_moved(class)) {
            if let Some(lineage) = lineage(class)
                && let Some(superclass) = implemented_later(&lineage)
                && lineage.iter().all(|&(it, _)| in_file().any(|listed| listed == it))
            {
                refuse(class, superclass);
            }
        }
    }
}

fn has_moved(class: Class) -> bool {
    let end = class.0.instance_size.load(Relaxed);
    class::contents(class).is_some_and(|it| it.ivars.is_some() && end > it.instance_end as usize)
}

/// The superclass that has grown since. Clang places a class's record where the file first needs it,
/// and its contents where it is implemented. Only the same file's classes can lie between the two,
/// which tells files apart where no null does, as after LTO.
fn implemented_later(lineage: &[(Class, &Contents)]) -> Option<Class> {
    let address = |contents: &Contents| ptr::from_ref(contents).addr();
    let ((_, own), above) = lineage.split_first()?;
    let surrounds = |&(class, contents): &(Class, &Contents)| {
        (ptr::from_ref(class.0).addr()..address(contents)).contains(&address(own))
    };
    let &(grown, contents) = above.iter().find(|(_, it)| it.ivars.is_some())?;
    let is_later = address(contents) > address(own) && above.iter().any(surrounds);
    (is_later && !has_moved(grown)).then_some(grown)
}
