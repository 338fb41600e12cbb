//! A traced method. Classes that come and go under one name share theirs.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use objrt_trace_session::{Arena, Name};

use crate::index::Index;
use crate::runtime::{Class, Sel, method_name};
use crate::selection::Selection;
use crate::signals::Blocked;
use crate::tables;

pub struct Probe {
    /// `-[Class selector]`.
    pub name: &'static [u8],
    /// With the address of the arena that it is in.
    stored_name: Mutex<(usize, Option<Name>)>,
}

impl Probe {
    pub fn of(blocked: &Blocked, class: Class, selector: Sel) -> &'static Probe {
        let name = method_name(class, selector);
        let probes = &mut tables::lock_for_calls(blocked).probes;
        if let Some(probe) = probes.get(name.as_slice()) {
            return probe;
        }
        let probe = Box::leak(Box::new(Probe { name: name.leak(), stored_name: Mutex::default() }));
        probes.insert(probe.name, probe);
        probe
    }

    /// Its name in the session; nothing if that is full.
    pub fn stored_name(&self, blocked: &Blocked, arena: &Arena) -> Option<Name> {
        // A fork cannot then find the name locked.
        let _tables = tables::lock_for_calls(blocked);
        let mut stored = self.stored_name.lock().unwrap_or_else(PoisonError::into_inner);
        if stored.0 != ptr::from_ref(arena).addr() {
            *stored = (ptr::from_ref(arena).addr(), arena.new_name(self.name));
        }
        stored.1
    }
}

/// Rises with each new class, which may have the address of an old one.
pub static CLASS_COUNT: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
struct Found {
    probe: Cell<Option<&'static Probe>>,
    /// The value of `CLASS_COUNT` at the time.
    as_of: Cell<Option<usize>>,
}

/// The probes that the hooks of patterns have found on one thread, by class and selector.
pub struct FoundProbes(Index<Option<&'static Found>>);

impl FoundProbes {
    pub fn new() -> FoundProbes {
        FoundProbes(Index::new())
    }

    /// Nothing for a method that the other options leave out.
    pub fn get(
        &self,
        selection: &Selection,
        (class, selector): (Class, Sel),
    ) -> Option<&'static Probe> {
        let now = Some(CLASS_COUNT.load(Relaxed));
        let key = (selector.address(), class.address());
        let found = self.0.get_or_add(key, |_| Some(Box::leak(Box::default())))?;
        if found.as_of.get() == now {
            return found.probe.get();
        }
        let blocked = &Blocked::new();
        let is_selected = selection.has_class(class) && selection.has_selector(selector);
        found.probe.set(is_selected.then(|| Probe::of(blocked, class, selector)));
        found.as_of.set(now);
        found.probe.get()
    }
}
