//! An object's death, in order:
//!
//! 1. The last [`release`] leaves the count saying "dying", so weak loads give nil from then on.
//! 2. The object is sent `dealloc`, whose last act is [`dispose`].
//! 3. Each `.cxx_destruct` runs, from the object's own class up. Then the weak ivars of a class
//!    made at run time are unregistered.
//! 4. Its associations are released, its hooks end, and weak variables that point at it become nil.
//!    So does the receiver of any hooked call on it that has hooks still to run.
//! 5. A watcher is told, and its memory is freed.
//!
//! Steps 3 and 4 run the program's code, which may dispose of the object's class. So the death holds
//! that class until it is over.
//!
//! One death often causes the next, as along a linked list. So each step ends in a tail call where
//! it can, and the one frame that stays, round the destructors, is small.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::extra_count::ExtraCount;
use super::header::{Allocation, Header};
use super::retain::{
    count_or_add, existing_count, inline_count, is_immortal, overrides_counting, root_is_dying,
};
use super::side_data::{Association, SideData};
use super::{death_count, side_table, watch, weak};
use crate::abi::{Class, ClassFlags, Imp, Object, TAG_MASK};
use crate::dispatch::{Arguments, cached_implementation, find_method, imp_from, send};
use crate::foundation;
use crate::model::Locked;
use crate::seam::{self, ClassHold};
use crate::selector::known;
use crate::sys::{OrRecord, tsan};

/// # Safety
/// The caller must own a reference, which ends here.
#[inline]
pub unsafe fn release(object: Object) {
    #[cold]
    #[inline(never)]
    unsafe extern "C-unwind" fn slowly(object: Object) {
        if ExtraCount::of(object).is_some_and(ExtraCount::release_if_shared) {
            return;
        }
        // SAFETY: `release` takes and returns nothing, and ends the caller's reference.
        unsafe {
            if overrides_counting(object) {
                send(object, known::RELEASE, ())
            } else {
                root_release(object)
            }
        }
    }
    if object.is_tagged() {
        return;
    }
    // SAFETY: the reference that ends is the caller's, and only the last one deallocates.
    unsafe {
        match inline_count(&object).filter(|_| !tsan::is_present()) {
            Some(count) if count.decrement() => deallocate(object),
            Some(_) => {}
            None => slowly(object),
        }
    }
}

/// What `NSObject`'s `release` does.
///
/// # Safety
/// The caller must own a reference, which ends here.
pub unsafe fn root_release(object: Object) {
    // SAFETY: the reference that ends is the caller's, and only the last one deallocates.
    unsafe {
        if release_without_dealloc(object) {
            deallocate(object)
        }
    }
}

/// Gives true for the last reference. The object is then dying, and is the caller's to deallocate.
///
/// # Safety
/// The caller must own a reference, which ends here.
#[inline]
pub unsafe fn release_without_dealloc(object: Object) -> bool {
    let Some(count) = count_or_add(&object) else { return false };
    tsan::release(count);
    let is_last = count.decrement();
    if is_last {
        tsan::acquire(count);
    }
    is_last
}

/// Sets the weak variables that point at the object to nil, ahead of its disposal. Declines if the
/// runtime counts the object, and knows that it is alive.
pub fn end_weak_references(object: Object) -> bool {
    let is_going = overrides_counting(object) || root_is_dying(object);
    if is_going {
        weak::clear_references(object);
    }
    is_going
}

/// # Safety
/// The last reference must just have ended.
#[inline(never)]
pub(super) unsafe extern "C-unwind" fn deallocate(object: Object) {
    #[cold]
    #[inline(never)]
    unsafe extern "C-unwind" fn slowly(object: Object) {
        // SAFETY: `dealloc` takes and returns nothing, and nothing owns the object any more.
        unsafe {
            if find_method(object.class(), known::DEALLOC).is_some() {
                send(object, known::DEALLOC, ())
            } else {
                dispose(object)
            }
        }
    }
    // SAFETY: `dealloc` takes and returns nothing, and nothing owns the object any more.
    unsafe {
        match cached_implementation(object.class(), known::DEALLOC.into()) {
            Some(imp) => ().call(imp, object, known::DEALLOC),
            None => slowly(object),
        }
    }
}

/// Destructs the object and frees it. One with no header is taken to be in memory from `malloc`,
/// as on Apple's runtime.
///
/// # Safety
/// The object must not be used again.
#[inline(always)]
pub unsafe fn dispose(object: Object) {
    #[cold]
    #[inline(never)]
    unsafe extern "C-unwind" fn slowly(object: Object) {
        // SAFETY: the object is not used again.
        unsafe {
            if Header::of(&object).is_none() && leave_to_owner(object) {
                return;
            }
            match hold_class(object, object.class()) {
                Some(_hold) => destruct_and_free(object),
                // With nothing to drop, this is a tail call.
                None => destruct_and_free(object),
            }
        }
    }
    /// A static object is never freed, and GCC's Base frees its own.
    #[inline(never)]
    unsafe fn leave_to_owner(object: Object) -> bool {
        // SAFETY: the object has no header, and is not used again.
        is_immortal(object)
            || foundation::current().lifetimes.is_some_and(|it| unsafe { it.deallocate(object) })
    }
    #[inline(never)]
    unsafe extern "C-unwind" fn destruct_and_free(object: Object) {
        // SAFETY: the object is not used again.
        unsafe {
            run_destructors(object, begin_dying(object));
            finish_and_free(object);
        }
    }
    #[inline(never)]
    unsafe extern "C-unwind" fn finish_and_free(object: Object) {
        // SAFETY: the object is not used again, and has no side data once it is finished.
        unsafe {
            if let Some(allocation) = needing_only_freeing(object, ClassFlags::empty()) {
                return allocation.free();
            }
            finish_dying(object);
            match Allocation::of(object) {
                _ if is_kept(object) => {}
                Some(allocation) => allocation.free(),
                None => libc::free(object.as_ptr()),
            }
        }
    }
    // SAFETY: the object is not used again.
    unsafe {
        match needing_only_freeing(object, ClassFlags::DESTRUCTS) {
            Some(allocation) => allocation.free(),
            None => slowly(object),
        }
    }
}

/// The object's memory, if nothing is attached to it or watches it, and its class lacks `traits`.
#[inline]
fn needing_only_freeing(object: Object, traits: ClassFlags) -> Option<Allocation> {
    let unusual = traits | ClassFlags::WEAK_LAYOUT | ClassFlags::DEATHS_WATCHED;
    Allocation::ordinary(object).filter(|allocation| {
        object.class().flags() & (unusual | ClassFlags::TRAITS_KNOWN) == ClassFlags::TRAITS_KNOWN
            && !allocation.header().has_side_data()
            && !watch::is_on()
    })
}

/// `objc_destructInstance`: all that [`dispose`] does but free the memory.
///
/// # Safety
/// The object must not be used again, except as memory.
pub unsafe fn destruct(object: Object) {
    // SAFETY: the object is not used again.
    unsafe {
        let _hold = hold_class(object, object.class());
        run_destructors(object, begin_dying(object));
        finish_dying(object);
        if watch::is_on() && Header::of(&object).is_none() {
            watch::changing(object, None);
        }
    }
}

/// Holds the class of an object that begins to die, if the death could lead to its disposal. A class
/// that the object has to itself is disposed of now, or it would bar the disposal of its superclass.
///
/// # Safety
/// The object must be dying, and `class` must be its class.
#[inline(never)]
pub(super) unsafe fn hold_class(object: Object, class: Class) -> Option<ClassHold> {
    if class.is(ClassFlags::COMPILED) {
        return None;
    }
    let Some(side_data) = SideData::find(&object).filter(|it| it.may_run_code()) else {
        return class.traits().contains(ClassFlags::DESTRUCTS).then(|| ClassHold::new(class));
    };
    let hold = ClassHold::new(class);
    // SAFETY: the object is dying, and the class that it still has is held.
    unsafe { dispose_own_classes(side_data) };
    Some(hold)
}

/// # Safety
/// The object must be dying. If it has one of those classes, that one must be held.
unsafe fn dispose_own_classes(side_data: &SideData) {
    let Some(classes) = side_data.own_classes.get() else { return };
    let classes = mem::take(&mut *classes.lock());
    for class in classes {
        // SAFETY: only that object has ever had the class.
        unsafe { seam::dispose_class(class) }.or_record();
    }
}

/// The memory of a dead object may be kept, and so must not point at a class that goes with it.
///
/// # Safety
/// The object's first word must be null, misaligned or a class.
#[cold]
unsafe fn leave_own_class(object: Object) {
    let isa = object.isa().load(Acquire);
    if isa.addr() & TAG_MASK == 0
        // SAFETY: an aligned word is null or a class.
        && let Some(class) = unsafe { Class::from_ptr(isa) }
    {
        object.isa().store(class.skipping(ClassFlags::PRIVATE).as_ptr(), Release);
    }
}

/// Reports the death. Gives true if the watcher wants the memory kept, and gives it the class for that.
///
/// # Safety
/// The object's life must have ended, and it must still have its class.
#[inline]
pub(super) unsafe fn is_kept(object: Object) -> bool {
    if watch::is_on()
        // SAFETY: the object has its class.
        && let Some(class) = unsafe { watch::changing(object, None) }
    {
        object.isa().store(class.as_ptr(), Release);
        return true;
    }
    false
}

/// Gives the first destructor to run.
#[inline(never)]
fn begin_dying(object: Object) -> Option<Destructor> {
    if let Some(count) = existing_count(&object) {
        count.mark_dying();
    }
    destructor_of(Some(object.class()))
}

/// A `.cxx_destruct`, and the class that it is for.
pub(super) type Destructor = (Imp, Class);

/// The `.cxx_destruct` that the class has or inherits.
#[inline(never)]
pub(super) fn destructor_of(class: Option<Class>) -> Option<Destructor> {
    let class = class.filter(|it| it.traits().contains(ClassFlags::DESTRUCTS))?;
    let method = find_method(class, known::CXX_DESTRUCT)?;
    Some((imp_from(class, method), method.owner()))
}

/// Runs `next`, and then the destructors of the classes above its own.
///
/// # Safety
/// The ivars of those classes must be constructed, and must not be used again.
#[inline(always)]
pub(super) unsafe fn run_destructors(object: Object, mut next: Option<Destructor>) {
    while let Some((imp, owner)) = next {
        // SAFETY: `.cxx_destruct` takes and returns nothing.
        unsafe { ().call::<()>(imp, object, known::CXX_DESTRUCT) };
        next = destructor_of(owner.superclass());
    }
}

/// # Safety
/// The object must not be used again.
#[inline]
unsafe fn finish_dying(object: Object) {
    let traits = object.class().traits();
    if traits.contains(ClassFlags::WEAK_LAYOUT) {
        weak::destroy_layout_variables(object);
    }
    // SAFETY: the object is not used again.
    unsafe { end_attachments(object) };
    if traits.contains(ClassFlags::DEATHS_WATCHED) {
        death_count::count_death(object);
    }
}

/// Ends all that is attached to the object, in Apple's order.
///
/// # Safety
/// The object must not be used again. Its first word must be null, misaligned or a class.
#[inline]
pub unsafe fn end_attachments(object: Object) {
    #[inline(never)]
    unsafe fn end(object: Object, side_data: &SideData) {
        side_data.count.mark_dying();
        // The values' own deallocation may attach more.
        // SAFETY: the object is dying, and its side data is not used after the last step.
        while end_associations(side_data) || !unsafe { end_the_rest(object, side_data) } {}
    }
    /// Gives false if it ended hooks first, whose `release` callbacks may have attached more.
    #[inline(never)]
    unsafe fn end_the_rest(object: Object, side_data: &SideData) -> bool {
        if side_data.hooks.end() {
            return false;
        }
        if side_data.hooks.has_had_any() {
            death_count::count_death(object);
        }
        weak::clear_referrers(side_data, object);
        // SAFETY: the object is dying, and its side data is not used once it has been taken.
        unsafe {
            if side_data.own_classes.get().is_some() {
                leave_own_class(object);
                dispose_own_classes(side_data);
            }
            drop(SideData::take(object));
        }
        true
    }
    if let Some(side_data) = SideData::find(&object) {
        // SAFETY: the object is not used again.
        unsafe { end(object, side_data) };
    }
    if Header::of(&object).is_none() {
        foundation::current().lifetimes.inspect(|lifetimes| lifetimes.died(object));
    }
}

/// Gives whether that released anything.
#[inline]
pub(super) fn end_associations(side_data: &SideData) -> bool {
    #[inline(never)]
    fn take_references(side_data: &SideData) -> Vec<Object> {
        let mut associations = side_data.associations.lock();
        let removed = mem::take(&mut *associations);
        associations.leave(true);
        removed.into_values().filter_map(into_reference).collect()
    }
    if side_data.associations.is_vacant() {
        return false;
    }
    let references = take_references(side_data);
    // SAFETY: the associations owned these references.
    references.iter().for_each(|&value| unsafe { release(value) });
    !references.is_empty()
}

#[inline]
pub(super) fn end_association(association: Association) {
    if let Some(value) = into_reference(association) {
        // SAFETY: the association owned this reference.
        unsafe { release(value) };
    }
}

#[inline]
fn into_reference(association: Association) -> Option<Object> {
    match association {
        Association::Assigned(_) => None,
        Association::Retained(value) => Some(value),
        Association::Atomic(share) => Arc::into_inner(share),
    }
}

/// For an object whose life GCC's Base has ended with `object_setClass`, and whose memory it will
/// free by itself. `class` is the one that it had.
///
/// # Safety
/// The object must not be used again.
pub unsafe fn abandon(object: Object, class: Option<Class>) {
    let is_watched = class.is_some_and(|class| class.traits().contains(ClassFlags::DEATHS_WATCHED));
    // SAFETY: the object is dying, and had that class.
    let _hold = class.and_then(|class| unsafe { hold_class(object, class) });
    // SAFETY: the object is not used again.
    unsafe { end_attachments(object) };
    if is_watched {
        death_count::count_death(object);
    }
    if let Some(allocation) = Allocation::of(object) {
        allocation.disown();
    }
}

/// From now on, hooked calls can tell when an instance of the class, or of a subclass, has died.
pub fn watch(lock: &mut Locked, class: Class) {
    if class.is_meta() {
        return;
    }
    class.watch_deaths(lock);
    if foundation::current().frees_objects {
        side_table::begin_use();
    }
}
