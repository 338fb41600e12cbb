//! Finds an object's count, and adds references to it. `death` takes them away.
//!
//! A class that overrides `retain`, `release` or `autorelease` is sent those messages. For any
//! other the runtime counts by itself, with the `root_` functions that `NSObject`'s methods call.

use super::count::Count;
use super::extra_count::ExtraCount;
use super::header::{Allocation, Header};
use super::side_data::SideData;
use crate::abi::{Bool, ClassFlags, Id, Object};
use crate::dispatch::{find_method, send};
use crate::foundation;
use crate::model::MethodKind;
use crate::selector::{Selector, known};

/// The count in the header, if the object has one and its class counts in the default way.
#[inline]
pub(super) fn inline_count(object: &Object) -> Option<&Count> {
    Allocation::ordinary(*object)?;
    // SAFETY: the runtime allocated the object.
    let header = unsafe { Header::of_unchecked(object) };
    object.class().is(ClassFlags::DEFAULT_COUNTING).then_some(&header.count)
}

/// Whether nothing is counted for the object, since it cannot die.
pub fn is_immortal(object: Object) -> bool {
    object.is_tagged() || object.class().is(ClassFlags::META | ClassFlags::IMMORTAL)
}

/// The runtime's count of the object, made in the side table if need be; none if it is immortal.
#[inline]
pub fn count_or_add(object: &Object) -> Option<&Count> {
    match Header::of(object) {
        Some(header) => Some(&header.count),
        None if is_immortal(*object) => None,
        None => Some(&SideData::find_or_add(object).count),
    }
}

/// The runtime's count of the object, if it has one already.
pub fn existing_count(object: &Object) -> Option<&Count> {
    match Header::of(object) {
        Some(header) => Some(&header.count),
        None => Some(&SideData::find(object)?.count),
    }
}

pub(super) fn overrides_counting(object: Object) -> bool {
    !object.is_tagged() && !object.class().traits().contains(ClassFlags::DEFAULT_COUNTING)
}

#[inline]
pub fn retain(object: Object) -> Id {
    #[cold]
    #[inline(never)]
    extern "C-unwind" fn slowly(object: Object) -> Id {
        if ExtraCount::of(object).is_some_and(ExtraCount::try_retain) {
            Some(object)
        } else if overrides_counting(object) {
            // SAFETY: `retain` takes no arguments and returns an object.
            unsafe { send(object, known::RETAIN, ()) }
        } else {
            root_retain(object)
        }
    }
    if object.is_tagged() {
        return Some(object);
    }
    let Some(count) = inline_count(&object) else { return slowly(object) };
    count.increment();
    Some(object)
}

#[inline]
pub fn root_retain(object: Object) -> Id {
    if let Some(count) = count_or_add(&object) {
        count.increment();
    }
    Some(object)
}

/// Fails if the object is dying.
pub fn root_try_retain(object: Object) -> bool {
    count_or_add(&object).is_none_or(Count::try_increment)
}

pub fn retain_count(object: Object) -> usize {
    count_or_add(&object).map_or(usize::MAX, Count::get)
}

/// Sends one of the questions that weak references ask, if the class has any of its own.
#[inline]
pub(super) fn ask(object: Object, question: Selector) -> Option<bool> {
    #[cold]
    fn send_if_answered(object: Object, question: Selector) -> Option<bool> {
        if !object.class().may_answer(question) {
            return None;
        }
        // The answers lent to the root class of clang's Base are only for overrides to call.
        find_method(object.class(), question)
            .filter(|it| !it.is(MethodKind::Default) || it.owner().is(ClassFlags::BUILT_IN))?;
        // SAFETY: each of the questions takes no arguments and returns a BOOL.
        Some(unsafe { send::<Bool>(object, question, ()) } != 0)
    }
    let must_ask = object.class().traits().contains(ClassFlags::CUSTOM_WEAK);
    if must_ask { send_if_answered(object, question) } else { None }
}

/// Whether a weak load of the object sends it a message.
pub(super) fn is_sent_weak_loads(object: Object) -> bool {
    let traits = object.class().traits();
    traits.contains(ClassFlags::CUSTOM_WEAK)
        || !traits.intersects(ClassFlags::DEFAULT_COUNTING | ClassFlags::COUNT_DISTANCE)
}

/// A class that keeps its own count may answer for itself, with `_isDeallocating`.
pub fn is_dying(object: Object) -> bool {
    root_is_dying(object) || ask(object, known::IS_DEALLOCATING) == Some(true)
}

/// What `NSObject`'s `_isDeallocating` does.
pub fn root_is_dying(object: Object) -> bool {
    let ask_foundation = || foundation::current().lifetimes.is_some_and(|it| it.is_dying(object));
    existing_count(&object).is_some_and(Count::is_dying)
        || Header::of(&object).is_none() && ask_foundation()
}

/// Whether the caller has the only reference, and nothing is attached to the object.
///
/// # Safety
/// The runtime must have allocated the object.
#[inline]
pub unsafe fn is_unshared(object: Object) -> bool {
    // SAFETY: an object that the runtime allocated has a header.
    let header = unsafe { Header::of_unchecked(&object) };
    header.count.is_one() && !header.has_side_data()
}

/// Makes an object live for ever.
pub fn pin(object: Object) {
    if let Some(count) = count_or_add(&object) {
        count.pin();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;
    use std::time::Duration;

    use super::*;
    use crate::abi::{Imp, Text};
    use crate::model::{self, pair};

    extern "C-unwind" fn no() -> Bool {
        0
    }

    #[test]
    fn a_question_with_no_answer_takes_no_lock_beside_a_resolver() {
        let class = pair::allocate(None, Text::new(c"ResolvingRoot"), 0).ok().unwrap();
        // SAFETY: an IMP is cast back before it is called.
        let imp = unsafe { std::mem::transmute::<extern "C-unwind" fn() -> Bool, Imp>(no) };
        class.store_method(&mut model::lock(), known::RETAIN_WEAK_REFERENCE, imp, None);
        class.metaclass().store_method(
            &mut model::lock(),
            known::RESOLVE_INSTANCE_METHOD,
            imp,
            None,
        );
        // SAFETY: the word is an instance of the class, and is never freed.
        let object = unsafe { Object::from_ptr(Box::into_raw(Box::new(class))) }.unwrap();
        assert!(class.traits().contains(ClassFlags::CUSTOM_WEAK));

        let (sender, receiver) = mpsc::channel();
        let _lock = model::lock();
        thread::spawn(move || {
            sender.send((is_dying(object), ask(object, known::ALLOWS_WEAK_REFERENCE)))
        });
        assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok((false, None)));
    }
}
