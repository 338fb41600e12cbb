//! What all threads share. The tables that a traced call uses have a lock of their own.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::objects::{self, Entry};
use crate::probe::Probe;
use crate::runtime::{Class, Id};
use crate::signals::Blocked;
use crate::startup::Tracer;
use crate::thread::Spare;
use crate::zombies::Death;

pub struct Tables {
    /// The hooks of an attached tracer.
    pub tokens: Vec<u64>,
    pub censuses: BTreeMap<Class, &'static Entry>,
    /// In a forked child or an attached program, the objects that were made since then.
    pub own_objects: BTreeSet<Id>,
    /// Many objects die in one place, and share the record of that.
    pub deaths: BTreeSet<&'static Death>,
    pub zombies: BTreeMap<Id, &'static Death>,
}

static TABLES: Mutex<Tables> = Mutex::new(Tables {
    tokens: Vec::new(),
    censuses: BTreeMap::new(),
    own_objects: BTreeSet::new(),
    deaths: BTreeSet::new(),
    zombies: BTreeMap::new(),
});

/// Never held during a call to the runtime.
pub fn lock() -> MutexGuard<'static, Tables> {
    TABLES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct CallTables {
    /// Each class with the address of a selector's name, and that of the tracer. A category can give
    /// a class a second method of one name.
    pub hooked: BTreeSet<(Class, usize, usize)>,
    /// The tracers that have left, and whose memory is still mapped.
    pub ended: Vec<&'static Tracer>,
    pub probes: BTreeMap<&'static [u8], &'static Probe>,
    pub spares: Vec<Spare>,
    /// The names that return addresses were last given; nothing for those that are not shown.
    pub callers: BTreeMap<usize, Option<String>>,
}

static CALL_TABLES: Mutex<CallTables> = Mutex::new(CallTables {
    hooked: BTreeSet::new(),
    ended: Vec::new(),
    probes: BTreeMap::new(),
    spares: Vec::new(),
    callers: BTreeMap::new(),
});

/// Never held during a call to the runtime or to `malloc`, which a signal handler that waits for it
/// may have interrupted.
pub fn lock_for_calls(_: &Blocked) -> MutexGuard<'_, CallTables> {
    CALL_TABLES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn watch_forks() {
    type Held = (MutexGuard<'static, Tables>, MutexGuard<'static, CallTables>, Blocked);
    thread_local!(static FORKING: Cell<Option<Held>> = const { Cell::new(None) });
    extern "C" fn before() {
        let _ = FORKING.try_with(|held| {
            let (tables, blocked) = (lock(), Blocked::new());
            let call_tables = CALL_TABLES.lock().unwrap_or_else(PoisonError::into_inner);
            held.set(Some((tables, call_tables, blocked)));
        });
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
