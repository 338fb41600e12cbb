//! Finds the count that Base keeps in front of each of its objects.
//!
//! All that `NSObject`'s own `release` does to a shared object is to lower it. The runtime does the
//! same in one step that cannot turn out to be the last, and so needs no lock.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{array, mem};

use crate::abi::{Bool, Class, Imp, Object, Sel};
use crate::dispatch::layer::{Layer, Reach};
use crate::dispatch::{self, Arguments};
use crate::loader::symbols;
use crate::memory::ExtraCount;
use crate::model;
use crate::selector::known;

struct Counting {
    /// `NSObject`'s methods, before any swizzling.
    retain: Imp,
    release: Imp,
    retain_count: Option<Imp>,
    /// How many 32-bit words before the object the count is.
    distance: usize,
    /// In front of `+enableDoubleReleaseCheck:`.
    check_switch: &'static Layer,
}

static COUNTING: OnceLock<Counting> = OnceLock::new();

/// Whether Base's `release` is also to look for a release too many.
static IS_CHECKED: AtomicBool = AtomicBool::new(false);

pub fn learn(root: Class, [retain, release]: [Imp; 2], retain_count: Option<Imp>, distance: usize) {
    // SAFETY: a send calls it with the arguments of the method that it stands in front of.
    let stub = unsafe { mem::transmute::<*const (), Imp>(switch_check as *const ()) };
    let counting = COUNTING.get_or_init(|| {
        let layer = Layer::new(root.metaclass(), known::ENABLE_DOUBLE_RELEASE_CHECK, stub);
        Counting {
            retain,
            release,
            retain_count,
            distance,
            check_switch: Box::leak(Box::new(layer)),
        }
    });
    counting.check_switch.set_reach(&mut model::lock(), Reach::Subclasses);
}

pub fn is_checked() -> bool {
    IS_CHECKED.load(Relaxed)
}

/// # Safety
/// Base must have allocated the object, which must outlive the result's uses.
pub unsafe fn of(object: Object) -> ExtraCount {
    // SAFETY: each of Base's objects has its count there.
    unsafe { ExtraCount::before(object, COUNTING.wait().distance) }
}

/// Versions differ in where they keep the count. So Base is asked for that of a made-up object,
/// before which each word holds its own distance. Of a 64-bit count, as in 1.28, this finds the low
/// half, which is all that is ever used.
pub fn find_distance(base: *const c_void) -> Option<usize> {
    const WORDS: usize = 16;
    let reader = symbols::defined_beside(base, "NSExtraRefCount")?;
    let words: [u32; WORDS] = array::from_fn(|index| (WORDS - index) as u32);
    // SAFETY: the function takes an object, and only reads the count in front of it.
    let distance = unsafe {
        let read = mem::transmute::<NonNull<c_void>, extern "C" fn(*const u32) -> u32>(reader);
        read(words.as_ptr_range().end) as usize
    };
    // A class's flags have four bits for it.
    (1..WORDS).contains(&distance).then_some(distance)
}

/// # Safety
/// This must be a send of `+enableDoubleReleaseCheck:`.
unsafe extern "C-unwind" fn switch_check(class: Object, _: Sel, is_on: Bool) {
    IS_CHECKED.store(is_on != 0, Relaxed);
    dispatch::flush_caches(None);
    let method = COUNTING.wait().check_switch.covered().imp();
    // SAFETY: the method takes a BOOL and returns nothing.
    unsafe { (is_on,).call(method, class, known::ENABLE_DOUBLE_RELEASE_CHECK) }
}

/// Where the count is, if lowering it is all that this method would do for a shared object.
fn distance_for(release: Imp) -> Option<usize> {
    let counting = COUNTING.get().filter(|it| it.release as usize == release as usize)?;
    (!is_checked()).then_some(counting.distance)
}

/// Where the count is, if both methods are Base's own.
pub fn distance_for_both(retain: Imp, release: Imp) -> Option<usize> {
    distance_for(release).filter(|_| COUNTING.wait().retain as usize == retain as usize)
}

/// Where the count is, if the method is Base's own.
pub fn distance_read_by(retain_count: Imp) -> Option<usize> {
    let counting = COUNTING.get()?;
    (counting.retain_count? as usize == retain_count as usize).then_some(counting.distance)
}

/// The count, if lowering it is all that the method would do for a shared object.
///
/// # Safety
/// The object must be fit to be given to the method, and must outlive the result's uses.
pub unsafe fn lowered_by(release: Imp, object: Object) -> Option<ExtraCount> {
    // SAFETY: the method would change this word atomically.
    distance_for(release).map(|distance| unsafe { ExtraCount::before(object, distance) })
}
