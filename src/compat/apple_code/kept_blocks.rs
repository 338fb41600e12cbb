//! The blocks that Base 1.28 and 1.31 store with no copy and no reference: the handlers of a
//! progress, a directory enumerator and a task. Base is given a copy, which its object owns.

use std::ffi::c_void;
use std::ptr;

use crate::abi::{Id, Object, Text};
use crate::block::{Block, OwnedBlock};
use crate::compat::original::Original;
use crate::memory::association;
use crate::model::registry;
use crate::root::{Methods, methods};
use crate::sys::OrRecord;

/// The IMPs that `ADAPTERS` took the place of, in its order.
static ORIGINALS: [Original; 5] = [const { Original::new() }; _];

static ADAPTERS: Methods = methods! {
    fn c"setCancellationHandler:"(this, block: Id) { set_handler(&ORIGINALS[0], this, block) }
    fn c"setPausingHandler:"(this, block: Id) { set_handler(&ORIGINALS[1], this, block) }
    fn c"setResumingHandler:"(this, block: Id) { set_handler(&ORIGINALS[2], this, block) }
    fn c"enumeratorAtURL:includingPropertiesForKeys:options:errorHandler:"(
        this, url: Id, keys: Id, options: usize, block: Id
    ) -> Id {
        let original = &ORIGINALS[3];
        // SAFETY: the method takes these arguments and returns an object.
        with_copy(original, block, |copy| unsafe { original.call(this, (url, keys, options, copy)) })
    }
    fn c"launchedTaskWithExecutableURL:arguments:error:terminationHandler:"(
        class, url: Id, arguments: Id, error: *mut c_void, block: Id
    ) -> Id {
        let original = &ORIGINALS[4];
        // SAFETY: the method takes these arguments and returns an object.
        with_copy(original, block, |copy| unsafe { original.call(class, (url, arguments, error, copy)) })
    }
};

fn set_handler(setter: &Original, progress: Object, block: Id) {
    with_copy(setter, block, |copy| {
        // SAFETY: each setter takes a block and returns nothing.
        unsafe { setter.call::<()>(progress, (copy,)) };
        Some(progress)
    });
}

/// `store` gives the object that has stored the copy. That has one for each method.
fn with_copy(method: &Original, block: Id, store: impl FnOnce(Id) -> Id) -> Id {
    let owned = block.and_then(Block::of).and_then(|block| block.copy().or_record());
    let copy = owned.as_ref().map(OwnedBlock::get).map(Block::object);
    let keeper = store(copy.or(block))?;
    association::set(keeper, ptr::from_ref(method).addr(), copy, association::RETAINS).or_record();
    Some(keeper)
}

pub fn adapt() {
    let find = |name| registry::find(Text::new(name));
    let (progress, tasks) = (find(c"NSProgress"), find(c"NSTask").map(|it| it.metaclass()));
    let classes = [progress, progress, progress, find(c"NSFileManager"), tasks];
    for ((class, adapter), original) in classes.into_iter().zip(ADAPTERS).zip(&ORIGINALS) {
        original.replace(class, adapter);
    }
}
