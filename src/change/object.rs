//! `object_setClass`.
//!
//! GCC's Base allocates objects itself. It calls this to begin an object's life, on memory that may
//! hold anything, and to end it, with a misaligned pointer or `NSZombie`. So the old first word is
//! followed only at the end of a life or if the object has a header, and neither is followed if it
//! is misaligned.

use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::fence;

use crate::abi::{Class, ClassFlags, ClassRecord, Object, TAG_MASK};
use crate::memory::{Header, SideData, birth, death, foreign, side_table, watch};
use crate::sys::{self, Result, refuse};
use crate::{foundation, hook, model};

/// `set_class`, for the program's code at `caller`.
///
/// # Safety
/// `new` must be null, misaligned, or a class whose instances fit the object. Unless the call
/// begins the object's life, the object must be alive.
#[inline]
pub unsafe fn set_class_for(
    caller: usize,
    object: Object,
    new: *mut ClassRecord,
) -> Result<*mut ClassRecord> {
    // SAFETY: `new` is null, misaligned or a fitting class. The allocator's object is alive.
    unsafe {
        if foreign::is_allocator(caller) {
            let old = set_class(object, new)?;
            foreign::record(object);
            return Ok(old);
        }
        if !new.is_null() && class_of_living(new).is_none() {
            foreign::forget(object);
        }
        set_class(object, new)
    }
}

/// Gives the old first word back.
///
/// # Safety
/// `new` must be null, misaligned, or a class whose instances fit the object. Unless the call
/// begins the object's life, the object must be alive.
#[inline]
pub unsafe fn set_class(object: Object, new: *mut ClassRecord) -> Result<*mut ClassRecord> {
    if object.is_tagged() || new.is_null() {
        refuse!("object {:p} cannot be given the class {:p}", { object }, { new });
    }
    // SAFETY: `new` is misaligned or a fitting class.
    let in_full = || unsafe { set_class_in_full(object, new) };
    if Header::of(&object).is_some() || side_table::is_used() || watch::is_on() {
        return Ok(in_full());
    }
    // Nothing is attached, as at nearly every birth and death in GCC's Base. This way saves
    // `plparse` 4% of its instructions.
    let old = object.isa().load(Acquire);
    object.isa().store(new, Release);
    sys::fence::light();
    // Another thread may have hooked the object meanwhile.
    if side_table::is_used() {
        in_full();
    }
    Ok(old)
}

/// # Safety
/// `new` must be misaligned, or a class whose instances fit the object.
#[inline(never)]
unsafe fn set_class_in_full(object: Object, new: *mut ClassRecord) -> *mut ClassRecord {
    let (old, has_header) = (object.isa().load(Acquire), Header::of(&object).is_some());
    // SAFETY: `new` is misaligned or a class.
    let class = unsafe { class_of_living(new) };
    // SAFETY: an object with a header has a class, or null if its memory is being used again.
    let kept = if watch::is_on() { unsafe { watch::changing(object, class) } } else { None };

    let Some(class) = class else {
        // SAFETY: an object whose life ends had a class, and is not used again.
        unsafe { death::abandon(object, class_of_living(old)) };
        // Base keeps the memory only of an `NSZombie`, so only that can take the watcher's class.
        let kept = kept.filter(|_| new.addr() & TAG_MASK == 0);
        object.isa().store(kept.map_or(new, Class::as_ptr), Release);
        return old;
    };
    if old.is_null() && (has_header || SideData::find(&object).is_some()) {
        // SAFETY: no object is alive where the first word is null.
        unsafe { birth::reuse_address(object) };
    }
    if hook::has_hooks(object) {
        return hook::set_hooked_class(object, class);
    }
    if has_header {
        class.set(ClassFlags::HAS_INSTANCES);
        // SAFETY: an object with a header has a class or null.
        if let Some(old) = unsafe { Class::from_ptr(old) }
            && old.traits().contains(ClassFlags::DEATHS_WATCHED)
            && !class.is(ClassFlags::DEATHS_WATCHED)
        {
            death::watch(&mut model::lock(), class);
        }
    }
    object.isa().store(new, Release);
    // Another thread may have hooked the object meanwhile. `hook::object::add` has the other fence.
    sys::fence::light();
    if has_header && hook::is_any_object_hooked() {
        fence(SeqCst);
    }
    if hook::has_hooks(object) {
        hook::set_hooked_class(object, class);
    }
    old
}

/// The class, unless giving an object this pointer ends its life.
///
/// # Safety
/// `pointer` must be null, misaligned or a class.
unsafe fn class_of_living(pointer: *mut ClassRecord) -> Option<Class> {
    if pointer.addr() & TAG_MASK != 0 {
        return None;
    }
    // SAFETY: an aligned pointer is null or a class.
    let class = unsafe { Class::from_ptr(pointer) }?;
    let is_zombie = class.is(ClassFlags::ZOMBIE) && foundation::current().frees_objects;
    (!is_zombie).then_some(class)
}
