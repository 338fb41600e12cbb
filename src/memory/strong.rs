//! Strong references. A class that overrides `retain`, `release` or `autorelease` is sent those
//! messages; for any other the runtime counts by itself, and the `stock_` functions are how.

use std::mem;

use super::count::Count;
use super::header::Header;
use super::{SideData, foreign, instance, pool};
use crate::abi::{ClassFlags, Id, Object};
use crate::dispatch::{find_method, send};
use crate::selector::known;

/// The count of an object whose class has nothing to say about counting.
#[inline]
pub(super) fn inline_count(object: Object) -> Option<&'static Count> {
    if object.is_tagged() {
        return None;
    }
    let flags = object.class().flags();
    if !flags.contains(ClassFlags::DEFAULT_COUNTING) {
        return None;
    }
    Some(&Header::of_plain(object, flags)?.count)
}

/// Whether nothing is counted for the object, since it cannot die.
pub fn is_immortal(object: Object) -> bool {
    object.is_tagged() || object.class().is(ClassFlags::META | ClassFlags::IMMORTAL)
}

pub(super) fn count(object: Object) -> Option<&'static Count> {
    let in_side_table = || (!is_immortal(object)).then(|| &SideData::of(object).count);
    Header::of(object).map(|header| &header.count).or_else(in_side_table)
}

fn must_be_sent(object: Object) -> bool {
    !object.is_tagged() && !object.class().traits().contains(ClassFlags::DEFAULT_COUNTING)
}

#[inline]
pub fn retain(object: Object) -> Id {
    #[inline(never)]
    extern "C-unwind" fn slowly(object: Object) -> Id {
        if must_be_sent(object) {
            // SAFETY: that is the type of `retain`.
            unsafe { send(object, known::RETAIN, ()) }
        } else {
            root_retain(object)
        }
    }
    let Some(count) = inline_count(object) else { return slowly(object) };
    count.increment();
    Some(object)
}

#[inline]
pub fn release(object: Object) {
    #[inline(never)]
    extern "C-unwind" fn slowly(object: Object) {
        if must_be_sent(object) {
            // SAFETY: that is the type of `release`.
            unsafe { send(object, known::RELEASE, ()) }
        } else {
            root_release(object)
        }
    }
    match inline_count(object) {
        Some(count) if count.decrement() => deallocate(object),
        Some(_) => {}
        None => slowly(object),
    }
}

#[inline]
pub fn autorelease(object: Object) -> Id {
    if must_be_sent(object) {
        // SAFETY: that is the type of `autorelease`.
        unsafe { send(object, known::AUTORELEASE, ()) }
    } else {
        root_autorelease(object)
    }
}

#[inline]
pub fn retain_and_autorelease(object: Object) -> Id {
    let Some(count) = inline_count(object) else { return autorelease(retain(object)?) };
    count.increment();
    pool::add(object);
    Some(object)
}

pub fn root_retain(object: Object) -> Id {
    if let Some(count) = count(object) {
        count.increment();
    }
    Some(object)
}

pub fn root_release(object: Object) {
    if count(object).is_some_and(Count::decrement) {
        deallocate(object);
    }
}

#[inline]
pub fn root_autorelease(object: Object) -> Id {
    if !is_immortal(object) {
        pool::add(object);
    }
    Some(object)
}

/// Fails if the object is dying.
pub fn root_try_retain(object: Object) -> bool {
    count(object).is_none_or(Count::try_increment)
}

pub fn retain_count(object: Object) -> usize {
    count(object).map_or(usize::MAX, Count::get)
}

pub fn is_dying(object: Object) -> bool {
    match Header::of(object) {
        Some(header) => header.count.is_dying(),
        None => {
            SideData::find(object).is_some_and(|extra| extra.count.is_dying())
                || foreign::is_in_last_release(object)
        }
    }
}

/// Whether the caller's reference is all that knows of the object.
///
/// # Safety
/// The object must have a header.
#[inline(always)]
pub unsafe fn is_unshared(object: Object) -> bool {
    // SAFETY: the caller's promise.
    let header = unsafe { &*object.as_ptr::<Header>().sub(1) };
    header.count.is_one() && header.is_bare()
}

/// Makes an object live for ever.
pub fn pin(object: Object) {
    if let Some(count) = count(object) {
        count.pin();
    }
}

#[inline(never)]
extern "C-unwind" fn deallocate(object: Object) {
    if find_method(object.class(), known::DEALLOC).is_some() {
        // SAFETY: that is the type of `dealloc`.
        unsafe { send(object, known::DEALLOC, ()) }
    } else {
        instance::dispose(object);
    }
}

/// What `objc_storeStrong` does.
#[inline]
pub fn store_strong(location: &mut Id, value: Id) {
    if *location != value {
        if let Some(object) = value {
            retain(object);
        }
        if let Some(object) = mem::replace(location, value) {
            release(object);
        }
    }
}

/// An owning reference.
pub struct Strong(Object);

impl Strong {
    pub fn retain(object: Object) -> Option<Strong> {
        retain(object).map(Strong)
    }

    /// Takes over a reference that the caller owns.
    pub fn adopt(object: Object) -> Strong {
        Strong(object)
    }

    pub fn get(&self) -> Object {
        self.0
    }

    /// Hands the reference to the caller.
    pub fn into_raw(self) -> Object {
        mem::ManuallyDrop::new(self).0
    }

    /// Hands the reference to the current pool.
    pub fn autorelease(self) -> Id {
        autorelease(self.into_raw())
    }
}

impl Drop for Strong {
    #[inline]
    fn drop(&mut self) {
        release(self.0);
    }
}
