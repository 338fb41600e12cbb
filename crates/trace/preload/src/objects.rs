//! `--objects`: counts each class's objects as the runtime reports their births and deaths.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use objrt_trace_session::{Census, Kind};

use crate::runtime::{Class, Id, objrt_stopWatchingObjects, objrt_watchObjects};
use crate::startup::Tracer;
use crate::{events, lifetime, tables, zombies};

pub struct Entry {
    class: Class,
    /// Nothing for a class that is not selected, or if the session is full.
    census: Option<Census>,
}

const CACHED: usize = 1024;

/// Spares nearly every birth and death the lock.
static CACHE: [AtomicPtr<Entry>; CACHED] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

/// Some objects were made before the count began.
static HAS_OLDER: AtomicBool = AtomicBool::new(false);

fn bucket(class: Class) -> &'static AtomicPtr<Entry> {
    &CACHE[class.address().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - CACHED.ilog2())]
}

/// Comes when a class is registered, since it may have the address of one that is gone.
pub fn forget(class: Class) {
    if tables::lock().censuses.remove(&class).is_some() {
        bucket(class).store(ptr::null_mut(), Relaxed);
    }
}

/// The parent goes on using its counts, so a child starts afresh.
pub fn forget_all() {
    HAS_OLDER.store(true, Relaxed);
    let mut tables = tables::lock();
    tables.own_objects.clear();
    if !tables.censuses.is_empty() {
        tables.censuses.clear();
        CACHE.iter().for_each(|bucket| bucket.store(ptr::null_mut(), Relaxed));
    }
}

static IS_WATCHING: AtomicBool = AtomicBool::new(false);

pub fn watch(tracer: &Tracer) {
    HAS_OLDER.fetch_or(tracer.settings.is_attached, Relaxed);
    // SAFETY: the callback uses no context, and this library is never unloaded.
    if unsafe { objrt_watchObjects(Some(changed), ptr::null_mut()) } != 0 {
        IS_WATCHING.store(true, Relaxed);
    } else {
        let text = "no object is counted: the program uses objrt_watchObjects itself";
        events::report(tracer, Kind::Complaint, b"", text);
    }
}

pub fn stop_watching() {
    if IS_WATCHING.swap(false, Relaxed) {
        // SAFETY: the call has no preconditions.
        unsafe { objrt_stopWatchingObjects() };
        forget_all();
    }
}

#[inline(always)]
fn census(tracer: &Tracer, class: Class, may_add: bool) -> Option<Census> {
    // SAFETY: entries are never freed.
    match unsafe { bucket(class).load(Acquire).as_ref() } {
        Some(entry) if entry.class == class => entry.census,
        _ => find_or_add(tracer, class, may_add),
    }
}

#[cold]
fn find_or_add(tracer: &Tracer, class: Class, may_add: bool) -> Option<Census> {
    let is_new = may_add && !tables::lock().censuses.contains_key(&class);
    let name = (is_new && tracer.selection.has_class(class)).then(|| class.name().to_bytes());
    let (censuses, arena) = (&mut tables::lock().censuses, &tracer.session.arena);
    if is_new {
        let census = || arena.new_census(arena.new_name(name?)?);
        censuses
            .entry(class)
            .or_insert_with(|| Box::leak(Box::new(Entry { class, census: census() })));
    }
    let entry = *censuses.get(&class)?;
    bucket(class).store(ptr::from_ref(entry).cast_mut(), Release);
    entry.census
}

/// Whether the object was made since the count began.
#[cold]
fn is_own(object: Id, from: Option<Class>, to: Option<Class>) -> bool {
    let own = &mut tables::lock().own_objects;
    match (from, to) {
        (None, _) => {
            own.insert(object);
            true
        }
        (_, None) => own.remove(&object),
        _ => own.contains(&object),
    }
}

extern "C-unwind" fn changed(
    object: Option<Id>,
    from: Option<Class>,
    to: Option<Class>,
    _: *mut c_void,
) -> Option<Class> {
    let (tracer, object) = (&*lifetime::visit()?, object?);
    if tracer.settings.counts_objects && (!HAS_OLDER.load(Relaxed) || is_own(object, from, to)) {
        if let Some(census) = from.and_then(|class| census(tracer, class, false)) {
            census.leave();
        }
        if let Some(census) = to.and_then(|class| census(tracer, class, true)) {
            census.arrive(from.is_none());
        }
    }
    if to.is_none() && tracer.settings.keeps_zombies {
        zombies::keep(tracer, object, from?)
    } else {
        None
    }
}
