//! What all threads share. One lock guards it, so that a fork has only one to take.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::objects::{self, Entry};
use crate::probe::Probe;
use crate::runtime::{Class, Object};
use crate::zombies::Death;

pub struct Tables {
    pub probes: BTreeMap<&'static [u8], Probe>,
    /// Each class with the address of a selector's name. A category can give a class a second
    /// method of one name.
    pub hooked: BTreeSet<(Class, usize)>,
    pub censuses: BTreeMap<Class, &'static Entry>,
    /// In a forked child, the objects that it has made itself.
    pub own_objects: BTreeSet<Object>,
    /// Many objects die in one place, and share the record of that.
    pub deaths: BTreeSet<&'static Death>,
    pub zombies: BTreeMap<Object, &'static Death>,
    /// The names of return addresses that are in no method.
    pub symbols: BTreeMap<usize, Option<String>>,
    /// The addresses of what a fork or a new class may leave unused. A leak checker finds them here.
    pub kept: BTreeSet<usize>,
}

static TABLES: Mutex<Tables> = Mutex::new(Tables {
    probes: BTreeMap::new(),
    hooked: BTreeSet::new(),
    censuses: BTreeMap::new(),
    own_objects: BTreeSet::new(),
    deaths: BTreeSet::new(),
    zombies: BTreeMap::new(),
    symbols: BTreeMap::new(),
    kept: BTreeSet::new(),
});

/// Never held during a call to the runtime.
pub fn lock() -> MutexGuard<'static, Tables> {
    TABLES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn watch_forks() {
    thread_local!(static FORKING: Cell<Option<MutexGuard<'static, Tables>>> = const { Cell::new(None) });
    extern "C" fn before() {
        let _ = FORKING.try_with(|held| held.set(Some(lock())));
    }
    extern "C" fn in_parent() {
        let _ = FORKING.try_with(Cell::take);
    }
    extern "C" fn in_child() {
        in_parent();
        objects::forget_all();
    }
    // SAFETY: this library is never unloaded.
    unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
}
