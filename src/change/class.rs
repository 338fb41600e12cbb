//! Moves a class under another, or disposes of it.

use std::mem;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use crate::abi::{Class, ClassFlags};
use crate::memory::{death, watch};
use crate::model::{self, pair, registry};
use crate::sys::Result;
use crate::{dispatch, hook};

/// Gives the old superclass back. The new one is initialized if the class has been, or is being.
pub fn set_superclass(class: Class, new: Class) -> Result<Option<Class>> {
    let mut lock = model::lock();
    let old = class.relink(&mut lock, new)?;
    for side in [class, class.metaclass()] {
        hook::class_moved(&mut lock, side);
        dispatch::invalidate_all(&mut lock, side);
    }
    drop(lock);
    if dispatch::has_begun_initializing(class) {
        dispatch::initialize(new);
    }
    Ok(old)
}

/// The class loses its name and its place in the tree at once. It is freed when nothing holds it.
///
/// # Safety
/// Unless this refuses, the class must not be used again, except by instances that are dying.
pub unsafe fn dispose_class(class: Class) -> Result<()> {
    let hidden_subclass = pair::check_disposable(&mut model::lock(), class)?;
    // SAFETY: nothing uses the class again, or the subclass that only its instances can have.
    unsafe {
        if let Some(subclass) = hidden_subclass {
            dispose_class(subclass)?;
        }
        pair::records(class).for_each(|side| death::end_attachments(side.into()));
    }
    if !class.is(ClassFlags::PRIVATE) {
        registry::give_up_name(class);
    }
    needed_by(class).into_iter().flatten().map(ClassHold::new).for_each(mem::forget);
    pair::unlink(&mut model::lock(), class);
    drop(ClassHold(class));
    Ok(())
}

/// Takes a built-in class with no subclasses out of use, so that another can have its address.
///
/// # Safety
/// The class must not be used again.
pub unsafe fn retire_built_in(class: Class) {
    registry::give_up_name(class);
    dispatch::forget_attempt(class);
    let mut lock = model::lock();
    pair::unlink(&mut lock, class);
    // SAFETY: nothing is sent to the class again, or leads to it.
    unsafe {
        pair::records(class).for_each(|side| hook::class_disposed(&mut lock, side));
        drop(lock);
        for side in pair::records(class) {
            dispatch::free_caches(side);
            side.free_data();
        }
    }
}

/// The other classes that a class points at: its superclass, and the one whose metaclass it shares.
/// It holds them from its disposal until it is freed.
fn needed_by(class: Class) -> [Option<Class>; 2] {
    let original = Some(class.metaclass().non_meta()).filter(|&it| it != class);
    [class.superclass(), original].map(|it| it.filter(|it| !it.is(ClassFlags::COMPILED)))
}

/// Shows `body` every class, none of which is freed until it returns.
pub fn with_all_classes(body: impl FnOnce(&[Class])) {
    let (mut all, mut holds) = (Vec::new(), Vec::new());
    for listed in registry::all() {
        registry::inspect_at(listed.as_ptr().addr(), |class| {
            all.push(class);
            if !class.is(ClassFlags::COMPILED) {
                holds.push(ClassHold::new(class));
            }
        });
    }
    body(&all);
}

/// Puts off the freeing of a class. An object's death runs the program's code, which may dispose of
/// the object's class, and goes on to read that class. A class begins with one hold, which is not
/// counted and which its disposal ends.
pub struct ClassHold(Class);

impl ClassHold {
    pub fn new(class: Class) -> ClassHold {
        class.holds().fetch_add(1, Relaxed);
        ClassHold(class)
    }

    /// Whether the class has been disposed of, and only this keeps it.
    pub fn is_last(&self) -> bool {
        self.0.holds().load(Relaxed) == 0
    }
}

impl Drop for ClassHold {
    fn drop(&mut self) {
        if self.0.holds().fetch_sub(1, AcqRel) == 0 {
            // SAFETY: the class has been disposed of, and this was the last hold.
            unsafe { free(self.0) };
        }
    }
}

/// # Safety
/// The class must have been disposed of, and must not be used again.
unsafe fn free(class: Class) {
    let _needed = needed_by(class).map(|it| it.map(ClassHold));
    watch::forget_class(class);
    dispatch::forget_attempt(class);
    // SAFETY: each step takes away a way to reach the records, and only the last frees them.
    unsafe {
        pair::records(class).for_each(|side| death::end_attachments(side.into()));
        let mut lock = model::lock();
        pair::records(class).for_each(|side| hook::class_disposed(&mut lock, side));
        drop(lock);
        pair::records(class).for_each(|side| dispatch::free_caches(side));
        pair::free(class);
    }
}
