//! Weak references to objects that Base counts without telling the runtime.
//!
//! Base's count cannot say "dying". So from the first weak reference on, the runtime puts a layer
//! in front of the root class's `release`. Under a lock, the layer either does a release that is
//! not the last, or records that the object is dying before the last one begins. Where
//! it can lower the count itself, a release that is not the last needs no lock.
//!
//! The runtime's own count of such an object is otherwise unused. It holds that record, and it
//! counts the weak loads that are under way. An object with no side data has no such count, but no
//! other thread can reach it either, so its last release is recorded in a list for the thread.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, fence};

use super::{allocator, extra_count};
use crate::abi::{Class, Id, Imp, Object};
use crate::arch;
use crate::dispatch::layer::{Layer, Reach};
use crate::dispatch::{Arguments, find_layer, find_method};
use crate::foundation::Lifetimes;
use crate::loader::Abi;
use crate::memory::{self, Count, ExtraCount, UnderLock, side_table};
use crate::model;
use crate::selector::known;
use crate::sys::Thread;
use crate::sys::futex::spin_until;
use crate::sys::stripe::{StripeGuard, Stripes};

pub struct BaseLifetimes;

impl Lifetimes for BaseLifetimes {
    fn allocate(&self, class: Class, extra_bytes: usize) -> Id {
        allocator::allocate(class, extra_bytes)
    }

    unsafe fn deallocate(&self, object: Object) -> bool {
        // SAFETY: the object has no header, and is not used again.
        unsafe { allocator::deallocate(object) }
    }

    fn count_distance(&self, retain: Imp, release: Imp) -> Option<usize> {
        extra_count::distance_for_both(retain, release)
    }

    fn count_read_by(&self, retain_count: Imp) -> Option<usize> {
        extra_count::distance_read_by(retain_count)
    }

    fn prepare_for_weak_references(&self, class: Class) {
        if let Some(root) = class.ancestry().last()
            && Abi::of(root) == Some(Abi::Gcc)
            && find_layer(root, known::RELEASE).is_none()
        {
            install_guard(root);
        }
    }

    fn try_retain(&self, object: Object) -> bool {
        let Some(loads) = memory::count_or_add(&object) else {
            return memory::retain(object).is_some();
        };
        if let Some(count) = ExtraCount::of(object) {
            let _guard = lock_count(object);
            if !loads.is_dying() && count.try_retain() {
                return true;
            }
        }
        Load::begin(object, loads).is_some_and(|_load| memory::retain(object).is_some())
    }

    fn is_dying(&self, object: Object) -> bool {
        last_releases().objects.borrow().iter().rev().any(|&dying| dying == object)
    }

    fn died(&self, object: Object) {
        let mut objects = last_releases().objects.borrow_mut();
        // Any later entries are objects whose `dealloc` has returned without freeing them.
        if let Some(index) = objects.iter().rposition(|&dying| dying == object) {
            objects.truncate(index);
        }
    }
}

static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

/// For the method behind the guard, which a caller that has its IMP reaches directly. Gives whether
/// a weak load could still succeed.
#[inline]
pub(super) fn was_bypassed(object: Object) -> bool {
    IS_INSTALLED.load(Relaxed) && memory::existing_count(&object).is_some_and(|it| !it.is_dying())
}

#[cold]
fn install_guard(root: Class) {
    IS_INSTALLED.store(true, Relaxed);
    let lock = &mut model::lock();
    let counts = [known::RELEASE, known::RETAIN_COUNT].map(|it| root.search(lock, it).is_some());
    if counts == [true; 2] && Layer::find(lock, root, known::RELEASE).is_none() {
        let layer: &Layer = Box::leak(Box::new(Layer::new(root, known::RELEASE, guard_stub)));
        layer.set_reach(lock, Reach::Subclasses);
    }
}

/// The lock is recursive, since Base may allocate and release objects to report a bad release.
#[inline]
fn lock_count(object: Object) -> StripeGuard {
    static COUNTS: Stripes<128> = Stripes::new();
    COUNTS.of(object.as_ptr::<u8>()).lock()
}

/// A weak load that is under way. The object's last release waits for it.
struct Load<'a>(&'a Count);

impl Load<'_> {
    /// Fails if the object is dying.
    fn begin(object: Object, loads: &Count) -> Option<Load<'_>> {
        let _guard = lock_count(object);
        loads.try_increment().then(|| Load(loads))
    }
}

impl Drop for Load<'_> {
    fn drop(&mut self) {
        self.0.decrement();
    }
}

/// # Safety
/// Only a send of `release` may jump here, with the layer in its scratch register.
#[unsafe(naked)]
unsafe extern "C-unwind" fn guard_stub() {
    arch::filter_stub!(guard)
}

/// Gives the method if it is still to be run, so that a chain of deaths takes no more stack.
///
/// # Safety
/// The sender must own a reference to the object, which ends.
unsafe extern "C-unwind" fn guard(object: Object, _: usize, layer: &Layer) -> Option<Imp> {
    let method = layer.covered().imp();
    // SAFETY: the object is the method's receiver, and is not touched after its release.
    unsafe {
        let count = extra_count::lowered_by(method, object);
        if count.is_some_and(ExtraCount::release_if_shared) {
            return None;
        }
        // If the count was one and nothing is attached, no other thread can reach the object.
        if count.is_some() && memory::existing_count(&object).is_none() {
            return release_last(object, method);
        }
        release_under_lock(object, layer.class, method, count)
    }
}

/// # Safety
/// The sender must own a reference to the object, which ends. `method` must be its `release`.
#[inline(never)]
unsafe extern "C-unwind" fn release_under_lock(
    object: Object,
    root: Class,
    method: Imp,
    count: Option<ExtraCount>,
) -> Option<Imp> {
    let counter = find_method(root, known::RETAIN_COUNT);
    let Some(counter) = counter.filter(|_| !memory::is_immortal(object)) else {
        return Some(method);
    };
    // SAFETY: `release` takes and returns nothing, and runs once for the sender's reference.
    let release = || unsafe { ().call::<()>(method, object, known::RELEASE) };
    // SAFETY: `retainCount` takes no arguments, and every version returns at least 32 bits.
    let is_shared = || unsafe { ().call::<u32>(counter.imp(), object, known::RETAIN_COUNT) } > 1;
    let release_if_shared = || match count {
        Some(count) => count.release_if_shared(),
        None => {
            let _mark = UnderLock::begin();
            is_shared().then(release).is_some()
        }
    };

    let is_last = begin_last_release(object, release_if_shared);
    // The last release runs `dealloc`, so it is done with no lock.
    if is_last && memory::existing_count(&object).is_none() {
        // SAFETY: the sender's reference is the last.
        return unsafe { release_last(object, method) };
    }
    is_last.then_some(method)
}

/// Gives false if the reference was not the last, and has ended. Otherwise no weak load is under way,
/// and none will succeed.
pub(super) fn begin_last_release(object: Object, release_if_shared: impl Fn() -> bool) -> bool {
    let mut is_last = false;
    spin_until(|| {
        let _guard = lock_count(object);
        // In this order: a load that is seen to have ended is seen to have retained.
        let loads = memory::existing_count(&object);
        let is_being_loaded = loads.is_some_and(|loads| loads.get() > 1);
        fence(Acquire);
        if release_if_shared() {
            return true;
        }
        is_last = !is_being_loaded;
        if is_last && let Some(loads) = loads {
            loads.mark_dying();
        }
        is_last
    });
    is_last
}

/// For an object with no side data, which is listed as dying meanwhile.
///
/// # Safety
/// The sender must own the last reference to the object. `method` must be its `release`.
#[inline(never)]
unsafe extern "C-unwind" fn release_last(object: Object, method: Imp) -> Option<Imp> {
    // The runtime hears of a death, and can take the object off the list, only once the side table
    // is in use.
    if !side_table::is_used() {
        return Some(method);
    }
    let last_releases = last_releases();
    last_releases.objects.borrow_mut().push(object);
    if last_releases.is_inside_one.replace(true) {
        return Some(method);
    }
    let _outermost = Outermost(last_releases);
    // SAFETY: `release` takes and returns nothing, and runs once for the sender's reference.
    unsafe { ().call::<()>(method, object, known::RELEASE) };
    None
}

/// The objects with no side data that this thread is deallocating.
#[derive(Default)]
pub struct LastReleases {
    objects: RefCell<Vec<Object>>,
    is_inside_one: Cell<bool>,
}

fn last_releases() -> &'static LastReleases {
    &Thread::current().locals.compat.last_releases
}

/// Empties the list as the outermost last release ends, since a `dealloc` need not free its object.
struct Outermost(&'static LastReleases);

impl Drop for Outermost {
    fn drop(&mut self) {
        self.0.objects.borrow_mut().clear();
        self.0.objects.borrow_mut().shrink_to(64);
        self.0.is_inside_one.set(false);
    }
}
