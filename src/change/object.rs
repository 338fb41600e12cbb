//! `object_setClass`.
//!
//! A program that allocates objects itself also calls this to begin an object's life, on memory
//! that may hold anything, and to end it, with a pointer that may be no class. So the old first
//! word is followed only at the end of a life or if the object has a header, and neither is
//! followed if it is misaligned.

use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::fence;

use crate::abi::{Class, ClassFlags, ClassRecord, Object, TAG_MASK};
use crate::memory::{Header, SideData, birth, death, side_table, watch};
use crate::sys::{self, Result, refuse};
use crate::{arch, foundation, hook, model};

/// Gives the old first word back.
///
/// # Safety
/// `new` must be null, misaligned, or a class whose instances fit the object. Unless the call
/// begins the object's life, the object must be alive.
#[inline(always)]
pub unsafe fn set_class(object: Object, new: *mut ClassRecord) -> Result<*mut ClassRecord> {
    if object.is_tagged() || new.is_null() {
        refuse!("object {:p} cannot be given the class {:p}", { object }, { new });
    }
    // SAFETY: `new` is misaligned or a fitting class.
    unsafe {
        match Header::of(&object) {
            _ if watch::is_on() => return Ok(set_class_watched(object, new)),
            Some(header) => return Ok(set_class_of_ours(object, new, header)),
            None if side_table::is_used() => return Ok(set_class_beside_side_table(object, new)),
            None => {}
        }
    }
    // Nothing is attached to the object, as with nearly every birth and death in a Foundation.
    let old = store(object, new);
    if side_table::is_used() {
        // SAFETY: `new` is misaligned or a fitting class.
        unsafe { catch_up_with_hooks(object, new) };
    }
    Ok(old)
}

/// Does all that `set_class` must, if an object that has a class gets another, in a process that
/// has no hooks and no watcher. It need not know whose object that is.
///
/// # Safety
/// `new` must be null, misaligned, or a class whose instances fit the object.
#[inline(always)]
pub unsafe fn try_set_class(object: Object, new: *mut ClassRecord) -> Option<*mut ClassRecord> {
    if hook::is_in_use() || object.is_tagged() || watch::is_on() || new.addr() & TAG_MASK != 0 {
        return None;
    }
    // SAFETY: an aligned pointer is null or a class.
    let flags = unsafe { Class::from_ptr(new) }?.flags();
    if flags & (ClassFlags::HAS_INSTANCES | ClassFlags::ZOMBIE) != ClassFlags::HAS_INSTANCES {
        return None;
    }
    let old = Some(object.isa().load(Acquire)).filter(|old| !old.is_null())?;
    object.isa().store(new, Release);
    sys::fence::light();
    if hook::is_any_object_hooked() {
        // SAFETY: `new` is a class.
        return Some(unsafe { after_first_hook(object, new, old) });
    }
    Some(old)
}

/// The first object was hooked while this one's class was being stored. Gives `old` back.
///
/// # Safety
/// `new` must be a class.
#[cold]
#[inline(never)]
unsafe extern "C-unwind" fn after_first_hook(
    object: Object,
    new: *mut ClassRecord,
    old: *mut ClassRecord,
) -> *mut ClassRecord {
    fence(SeqCst);
    // SAFETY: `new` is a class.
    unsafe { catch_up_with_hooks(object, new) };
    // Hidden from the optimizer, so that the caller jumps here and needs no frame to keep it in.
    std::hint::black_box(old)
}

/// Stores the class, before any later look for hooks. `hook::object::add` has the other fence.
#[inline(always)]
fn store(object: Object, new: *mut ClassRecord) -> *mut ClassRecord {
    let old = object.isa().load(Acquire);
    object.isa().store(new, Release);
    sys::fence::light();
    old
}

/// Like `store`, for an object with a header. This side has a full fence, so that hooking such an
/// object need not interrupt other threads.
#[inline(always)]
fn exchange(object: Object, class: Class) -> *mut ClassRecord {
    #[cold]
    #[inline(never)]
    fn keep_watching(old: Class, new: Class) {
        if old.traits().contains(ClassFlags::DEATHS_WATCHED) && !new.is(ClassFlags::DEATHS_WATCHED)
        {
            death::watch(&mut model::lock(), new);
        }
    }
    // SAFETY: an object with a header has a class, or null if its memory is being used again.
    let old = unsafe { Class::from_ptr(object.isa().load(Acquire)) };
    let asked = ClassFlags::TRAITS_KNOWN | ClassFlags::DEATHS_WATCHED;
    if let Some(old) = old.filter(|old| old.flags() & asked != ClassFlags::TRAITS_KNOWN) {
        keep_watching(old, class);
    }
    class.set(ClassFlags::HAS_INSTANCES);
    let old = object.isa().swap(class.as_ptr(), SeqCst);
    if !arch::EXCHANGE_IS_A_FENCE {
        fence(SeqCst);
    }
    old
}

/// The short way for a living object that has a header and nothing attached.
///
/// # Safety
/// `new` must be misaligned, or a class whose instances fit the object.
#[inline(never)]
unsafe extern "C-unwind" fn set_class_of_ours(
    object: Object,
    new: *mut ClassRecord,
    header: &Header,
) -> *mut ClassRecord {
    // SAFETY: an object with a header is not tagged, and `new` is misaligned or a fitting class.
    unsafe {
        std::hint::assert_unchecked(!object.is_tagged());
        let is_bare = !header.has_side_data() && !object.isa().load(Acquire).is_null();
        let Some(class) = class_of_living(new).filter(|_| is_bare) else {
            return set_class_in_full(object, new);
        };
        let old = exchange(object, class);
        if header.has_side_data() {
            catch_up_with_hooks(object, new);
        }
        old
    }
}

/// The short way for an object with no header and nothing attached, while others have something.
///
/// # Safety
/// `new` must be misaligned, or a class whose instances fit the object.
#[inline(never)]
unsafe extern "C-unwind" fn set_class_beside_side_table(
    object: Object,
    new: *mut ClassRecord,
) -> *mut ClassRecord {
    // SAFETY: `new` is misaligned or a fitting class.
    unsafe {
        if side_table::may_have(object) || class_of_living(new).is_none() {
            return set_class_in_full(object, new);
        }
        let old = store(object, new);
        if side_table::may_have(object) {
            catch_up_with_hooks(object, new);
        }
        old
    }
}

/// # Safety
/// `new` must be misaligned, or a class whose instances fit the object.
#[cold]
#[inline(never)]
unsafe extern "C-unwind" fn set_class_watched(
    object: Object,
    new: *mut ClassRecord,
) -> *mut ClassRecord {
    // SAFETY: `new` is misaligned or a fitting class. An object with a header has a class or null.
    unsafe {
        let class = class_of_living(new);
        let kept = watch::changing(object, class);
        let is_bare = Header::of(&object).is_none() && !side_table::is_used();
        let old = if is_bare { store(object, new) } else { set_class_in_full(object, new) };
        if is_bare && side_table::is_used() {
            catch_up_with_hooks(object, new);
        }
        // A Foundation that gives a dead object a real class keeps its memory.
        if let Some(kept) = kept.filter(|_| class.is_none() && new.addr() & TAG_MASK == 0) {
            store(object, kept.as_ptr());
        }
        old
    }
}

/// The class, unless giving an object this pointer ends its life.
///
/// # Safety
/// `new` must be misaligned or a class.
unsafe fn class_of_living(new: *mut ClassRecord) -> Option<Class> {
    // SAFETY: an aligned pointer is a class.
    let class = (new.addr() & TAG_MASK == 0).then(|| unsafe { Class::from_ptr(new) })??;
    let lifetimes = foundation::current().lifetimes;
    Some(class).filter(|&class| !lifetimes.is_some_and(|it| it.is_zombie_class(class)))
}

/// # Safety
/// `new` must be misaligned, or a class whose instances fit the object.
#[inline(never)]
unsafe extern "C-unwind" fn set_class_in_full(
    object: Object,
    new: *mut ClassRecord,
) -> *mut ClassRecord {
    // SAFETY: `new` is misaligned or a class. An object whose life ends had a class and is not used
    // again, and none is alive where the first word is null.
    unsafe {
        let Some(class) = class_of_living(new) else {
            death::abandon(object, class_of_living(object.isa().load(Acquire)));
            return store(object, new);
        };
        let has_header = Header::of(&object).is_some();
        if (has_header || SideData::find(&object).is_some()) && object.isa().load(Acquire).is_null()
        {
            birth::reuse_address(object);
        }
        if hook::has_hooks(object) {
            return hook::set_hooked_class(object, class);
        }
        let old = if has_header { exchange(object, class) } else { store(object, new) };
        catch_up_with_hooks(object, new);
        old
    }
}

/// Another thread may have hooked the object while its class was being stored.
///
/// # Safety
/// `new` must be misaligned or a class.
#[inline(never)]
unsafe fn catch_up_with_hooks(object: Object, new: *mut ClassRecord) {
    // SAFETY: `new` is misaligned or a class.
    let class = hook::has_hooks(object).then(|| unsafe { class_of_living(new) });
    if let Some(class) = class.flatten() {
        hook::set_hooked_class(object, class);
    }
}
