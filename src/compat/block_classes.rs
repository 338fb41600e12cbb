//! A Foundation for Apple's runtime, such as ObjFW, makes its own classes for blocks with
//! `objc_initializeClassPair`, in the arrays that hold the built-in ones.

use super::rivals;
use crate::abi::{Class, ClassFlags, ClassRecord, Text};
use crate::block::Block;
use crate::block::class::{_NSConcreteGlobalBlock, _NSConcreteStackBlock, heap_class};
use crate::change;
use crate::model::{self, pair, registry};
use crate::root::{COUNTING, Methods, add_methods, methods};
use crate::sys::Result;

static DEALLOC: Methods = methods! {
    fn c"dealloc"(this) {
        // SAFETY: the instances of the class are blocks, and `dealloc` is their last message.
        unsafe { Block::new(this).deallocate() }
    }
};

/// Makes a class pair in the program's memory, in place of any built-in class of blocks there.
///
/// # Safety
/// As for [`pair::initialize`]. No other thread may be using a class that is replaced.
pub unsafe fn initialize_pair(
    superclass: Option<Class>,
    name: Text,
    places: [*mut ClassRecord; 2],
) -> Result<Class> {
    let heap = heap_class().as_ptr();
    let arrays =
        [heap, (&raw mut _NSConcreteStackBlock).cast(), (&raw mut _NSConcreteGlobalBlock).cast()];
    let replaced = registry::inspect_at(places[0].addr(), |class| class)
        .filter(|class| class.is(ClassFlags::BUILT_IN) && arrays.contains(&class.as_ptr()));
    let mut flags = ClassFlags::empty();
    if let Some(replaced) = replaced {
        pair::check_new(superclass, name)?;
        pair::check_place(places[1], name)?;
        flags = replaced.flags() & ClassFlags::IMMORTAL;
        // SAFETY: no other thread uses it, and its record is overwritten next.
        unsafe { change::retire_built_in(replaced) };
    }
    // SAFETY: the places are the caller's to give.
    let class = unsafe { pair::initialize(&mut model::lock(), superclass, name, places, flags) }?;
    // The inherited methods expect the copies that the Foundation's own `_Block_copy` would make.
    if class.as_ptr() == heap && rivals::are_blocks_ours() {
        add_methods(class, &[COUNTING, DEALLOC]);
    }
    Ok(class)
}
