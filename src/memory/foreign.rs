//! Weak references to objects that a Foundation counts, without telling the runtime.
//!
//! Its count cannot say "dying", so from the first such reference on, the runtime wraps the
//! root class's `release`. Under a lock, that either does a release that is not the last, or
//! marks the object as dying before the last one begins. The runtime's own count of the object,
//! otherwise unused, holds that mark and counts the weak loads that are under way.

use std::cell::RefCell;
use std::mem;
use std::sync::atomic::Ordering::Acquire;
use std::sync::atomic::fence;

use super::count::Count;
use super::{SideData, strong};
use crate::abi::{Class, ClassFlags, Imp, Object};
use crate::dispatch::{Arguments, find_method};
use crate::model::{self, Method};
use crate::selector::{Selector, known};
use crate::sys::futex::spin_until;
use crate::sys::stripe::{StripeGuard, Stripes};
use crate::sys::{Thread, fatal};

/// The lock is recursive, since a Foundation that checks its releases may allocate to report one.
#[inline]
fn lock_count(object: Object) -> StripeGuard {
    static COUNTS: Stripes<128> = Stripes::new();
    COUNTS.of(object.as_ptr::<u8>()).lock()
}

/// Comes before a weak variable points at an instance of the class.
pub(super) fn guard_releases(class: Class) {
    let Some(root) = class.ancestry().last().filter(|root| root.is(ClassFlags::GCC)) else {
        return;
    };
    if find_method(root, known::UNGUARDED_RELEASE).is_some() {
        return;
    }
    let lock = &mut model::lock();
    let methods = [known::RELEASE, known::RETAIN_COUNT, known::UNGUARDED_RELEASE];
    if let [Some(release), Some(_), None] = methods.map(|selector| root.search(lock, selector)) {
        let types = Some(release.types());
        root.add_method_locked(lock, known::UNGUARDED_RELEASE, release.imp(), types);
        // SAFETY: an IMP is cast back to its real type before it is called.
        let guarded = unsafe { mem::transmute::<extern "C-unwind" fn(_, _), Imp>(guarded_release) };
        release.set_imp_locked(lock, guarded);
    }
}

fn method_of(class: Class, selector: Selector) -> Method {
    find_method(class, selector).unwrap_or_else(|| {
        fatal(format_args!("class {class} has the release of another root class"))
    })
}

extern "C-unwind" fn guarded_release(object: Object, _: usize) {
    let original = method_of(object.class(), known::UNGUARDED_RELEASE);
    let counter = method_of(original.owner(), known::RETAIN_COUNT);
    // SAFETY: that is the type of `release`.
    let release = || unsafe { ().call::<()>(original.imp(), object, known::RELEASE) };
    // SAFETY: the low half of a count is all that some `retainCount` methods return.
    let is_shared = || unsafe { ().call::<u32>(counter.imp(), object, known::RETAIN_COUNT) } > 1;
    if strong::is_immortal(object) {
        return release();
    }
    let mut is_last = false;
    spin_until(|| {
        let _held = lock_count(object);
        // In this order: a load that is seen to have ended is seen to have retained.
        let loads = SideData::find(object).and_then(|_| strong::count(object));
        let is_being_loaded = loads.is_some_and(|loads| loads.get() > 1);
        fence(Acquire);
        if is_shared() {
            release();
            return true;
        }
        is_last = !is_being_loaded;
        if is_last && let Some(loads) = loads {
            loads.mark_dying();
        }
        is_last
    });
    // The last release runs `dealloc`, so it is done with no lock.
    if is_last {
        let _noted = LastRelease::begin(object);
        release();
    }
}

/// The objects that this thread is deallocating. Most have no `SideData` to hold the mark, and no
/// other thread may know of those.
#[derive(Default)]
pub struct LastReleases(RefCell<Vec<Object>>);

struct LastRelease(Object);

impl LastRelease {
    fn begin(object: Object) -> LastRelease {
        last_releases().borrow_mut().push(object);
        LastRelease(object)
    }
}

impl Drop for LastRelease {
    fn drop(&mut self) {
        end_last_release(self.0);
    }
}

fn last_releases() -> &'static RefCell<Vec<Object>> {
    &Thread::current().locals.last_releases.0
}

pub(super) fn is_in_last_release(object: Object) -> bool {
    last_releases().borrow().iter().rev().any(|&dying| dying == object)
}

/// Also comes as the object is freed, since the rest of its `dealloc` may reuse the address.
pub(super) fn end_last_release(object: Object) {
    last_releases().borrow_mut().pop_if(|dying| *dying == object);
}

/// A weak load that is under way.
struct Load(&'static Count);

impl Drop for Load {
    fn drop(&mut self) {
        self.0.decrement();
    }
}

/// Fails if the object is dying. The caller holds a variable that points at it.
pub(super) fn try_retain(object: Object) -> bool {
    let begin = |loads: &'static Count| {
        let _held = lock_count(object);
        loads.try_increment().then(|| Load(loads))
    };
    match strong::count(object) {
        Some(loads) => begin(loads).is_some_and(|_load| strong::retain(object).is_some()),
        None => strong::retain(object).is_some(),
    }
}
