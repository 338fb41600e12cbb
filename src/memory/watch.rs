//! Tells one callback of every birth, change of class and death. Until there is one, each of those
//! costs a load.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::header::Header;
use crate::abi::{Class, ClassFlags, Id, Object};
use crate::sys::{HASHER, KeptErrno, Lock, Map, Result, read_mostly, refuse, stripe};

pub type Callback =
    unsafe extern "C-unwind" fn(Id, Option<Class>, Option<Class>, *mut c_void) -> Option<Class>;

read_mostly! {
    /// The callback, with the address of its context.
    static WATCHER: AtomicPtr<(Callback, usize)> = AtomicPtr::new(ptr::null_mut());
}

/// Each that `WATCHER` has pointed at. None is freed, since a thread may be about to call it.
static RECORDS: Lock<Vec<&'static (Callback, usize)>> = Lock::new(Vec::new());

const SHARDS: usize = 64;

/// The classes of the objects that have no header, by address. The first word of such an object may
/// hold anything before its birth, so only this tells a birth from a change of class.
static FOREIGN: [Lock<Map<usize, Class>>; SHARDS] =
    [const { Lock::new(Map::with_hasher(HASHER)) }; _];

/// How many of those objects each class has, if it can be disposed of.
static COUNTS: Lock<Map<Class, usize>> = Lock::new(Map::with_hasher(HASHER));

fn count(class: Option<Class>, change: isize) {
    if let Some(class) = class.filter(|it| !it.is(ClassFlags::COMPILED)) {
        let mut counts = COUNTS.lock();
        let count = counts.entry(class).or_default();
        *count = count.saturating_add_signed(change);
    }
}

/// # Safety
/// The callback must be fit to call with that context, on any thread and for ever.
pub unsafe fn start(callback: Callback, context: *mut c_void) -> Result<()> {
    if !is_on() {
        // A thread may have added one just after the last watch ended.
        forget_objects();
    }
    let new = ptr::from_ref(record_of(callback, context.expose_provenance())).cast_mut();
    if WATCHER.compare_exchange(ptr::null_mut(), new, AcqRel, Acquire).is_err() {
        refuse!("objects are already being watched");
    }
    Ok(())
}

fn record_of(callback: Callback, context: usize) -> &'static (Callback, usize) {
    let mut records = RECORDS.lock();
    if let Some(old) = records.iter().find(|it| ptr::fn_addr_eq(it.0, callback) && it.1 == context)
    {
        return old;
    }
    let new = Box::leak(Box::new((callback, context)));
    records.push(new);
    new
}

pub fn stop() {
    WATCHER.store(ptr::null_mut(), Release);
    forget_objects();
}

fn forget_objects() {
    FOREIGN.iter().for_each(|shard| *shard.lock() = Map::with_hasher(HASHER));
    COUNTS.lock().clear();
}

#[inline]
pub fn is_on() -> bool {
    !WATCHER.load(Relaxed).is_null()
}

fn tell(object: Object, from: Option<Class>, to: Option<Class>) -> Option<Class> {
    let _errno = KeptErrno::new();
    // SAFETY: the record is never freed, and the program gave the callback with this context.
    unsafe {
        let &(callback, context) = WATCHER.load(Acquire).as_ref().filter(|_| from != to)?;
        callback(Some(object), from, to, ptr::with_exposed_provenance_mut(context))
    }
}

/// For an object that the runtime has just allocated.
#[inline]
pub(super) fn allocated(object: Object, class: Class) {
    #[cold]
    #[inline(never)]
    fn born(object: Object, class: Class) {
        tell(object, None, Some(class.visible()));
    }
    if is_on() {
        born(object, class);
    }
}

/// For a class that is about to be freed. The program may have freed instances of it without telling
/// the runtime, and their deaths would be reported when their addresses were used again.
pub fn forget_class(class: Class) {
    if is_on() && COUNTS.lock().remove(&class).is_some_and(|count| count > 0) {
        FOREIGN.iter().for_each(|shard| shard.lock().retain(|_, of| *of != class));
    }
}

/// Comes before an object is given a class, or with none, before its life ends. For a death, gives
/// the class that the callback wants the dead object to keep.
///
/// # Safety
/// If the object has a header, its first word must be a class or null.
#[inline(never)]
pub unsafe fn changing(object: Object, to: Option<Class>) -> Option<Class> {
    let to = to.map(Class::visible);
    if Header::of(&object).is_some() {
        // SAFETY: the first word is a class or null.
        return tell(
            object,
            unsafe { Class::from_ptr(object.isa().load(Acquire)) }.map(Class::visible),
            to,
        );
    }
    let mut shard = FOREIGN[stripe::index_of::<SHARDS>(object.address())].lock();
    let from = match to {
        Some(class) if class.is_meta() => return None,
        Some(class) => shard.insert(object.address(), class),
        None => shard.remove(&object.address()),
    };
    drop(shard);
    count(from, -1);
    count(to, 1);
    // The program has freed an earlier object here without telling the runtime.
    if from.is_some() && to.is_some() && object.isa().load(Acquire).is_null() {
        tell(object, from, None);
        return tell(object, None, to);
    }
    tell(object, from, to)
}
