//! Moves a class under another, or disposes of it.

use crate::abi::{Class, ClassFlags};
use crate::memory::death;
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

/// # Safety
/// Unless this refuses, the class must have no instances and must not be used again.
pub unsafe fn dispose_class(class: Class) -> Result<()> {
    let hidden_subclass = pair::check_disposable(&mut model::lock(), class)?;
    // SAFETY: nothing uses the class again, or the subclass that only its instances can have. Each
    // step takes away a way to reach the records, and only the last frees them.
    unsafe {
        hidden_subclass.into_iter().try_for_each(|subclass| dispose_class(subclass))?;
        pair::records(class).for_each(|side| death::end_attachments(side.into()));
        if !class.is(ClassFlags::PRIVATE) {
            registry::give_up_name(class);
        }
        dispatch::forget_attempt(class);
        let mut lock = model::lock();
        pair::records(class).for_each(|side| hook::class_disposed(&mut lock, side));
        pair::unlink(&mut lock, class);
        drop(lock);
        pair::records(class).for_each(|side| dispatch::free_caches(side));
        pair::free(class);
    }
    Ok(())
}
