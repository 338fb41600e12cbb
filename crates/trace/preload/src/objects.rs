//! `--objects`: counts each class's objects as the runtime reports their births and deaths.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use objrt_trace_session::Census;

use crate::runtime::{Class, Object, class_name};
use crate::startup::{Tracer, tracer};
use crate::tables;
use crate::zombies;

unsafe extern "C" {
    fn objrt_watchObjects(
        callback: extern "C" fn(Object, Class, Class, usize) -> Class,
        _: usize,
    ) -> u8;
}

pub struct Entry {
    class: Class,
    /// Nothing for a class that is not selected, or if the session is full.
    census: Option<Census>,
}

const CACHED: usize = 1024;

/// Spares nearly every birth and death the lock.
static CACHE: [AtomicPtr<Entry>; CACHED] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

static IS_CHILD: AtomicBool = AtomicBool::new(false);

fn bucket(class: Class) -> &'static AtomicPtr<Entry> {
    &CACHE[class.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - CACHED.ilog2())]
}

/// Comes when a class is registered, since it may have the address of one that is gone.
pub fn forget(class: Class) {
    if tables::lock().censuses.remove(&class).is_some() {
        bucket(class).store(ptr::null_mut(), Relaxed);
    }
}

/// The parent goes on using its counts, so a child starts afresh.
pub fn forget_all() {
    IS_CHILD.store(true, Relaxed);
    let mut tables = tables::lock();
    tables.own_objects.clear();
    if !tables.censuses.is_empty() {
        tables.censuses.clear();
        CACHE.iter().for_each(|bucket| bucket.store(ptr::null_mut(), Relaxed));
    }
}

pub fn watch() {
    // SAFETY: the callback has the type that the runtime expects.
    unsafe { objrt_watchObjects(changed, 0) };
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
    let name = (is_new && tracer.selection.has_class(class)).then(|| class_name(class));
    let (censuses, arena) = (&mut tables::lock().censuses, &tracer.session.arena);
    if is_new {
        let census = || arena.new_census(arena.new_name(&name?)?);
        censuses
            .entry(class)
            .or_insert_with(|| Box::leak(Box::new(Entry { class, census: census() })));
    }
    let entry = *censuses.get(&class)?;
    bucket(class).store(ptr::from_ref(entry).cast_mut(), Release);
    entry.census
}

/// A child does not count the objects that it has inherited.
#[cold]
fn is_own(object: Object, from: Class, to: Class) -> bool {
    let own = &mut tables::lock().own_objects;
    match (from, to) {
        (0, _) => {
            own.insert(object);
            true
        }
        (_, 0) => own.remove(&object),
        _ => own.contains(&object),
    }
}

extern "C" fn changed(object: Object, from: Class, to: Class, _: usize) -> Class {
    let Some(tracer) = tracer() else { return 0 };
    if tracer.settings.counts_objects && (!IS_CHILD.load(Relaxed) || is_own(object, from, to)) {
        if from != 0 {
            census(tracer, from, false).into_iter().for_each(Census::leave);
        }
        if to != 0 {
            census(tracer, to, true).inspect(|census| census.arrive(from == 0));
        }
    }
    if to == 0 && tracer.settings.keeps_zombies { zombies::keep(tracer, object, from) } else { 0 }
}
