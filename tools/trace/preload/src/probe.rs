//! A traced method. Classes that come and go under one name share theirs.

use std::sync::OnceLock;

use objrt_trace_session::Name;

use crate::runtime::{Class, Selector, method_name};
use crate::startup::Tracer;
use crate::tables;

#[derive(Clone, Copy)]
pub struct Probe {
    pub tracer: &'static Tracer,
    /// Probes are numbered from zero.
    pub index: usize,
    /// `-[Class selector]`.
    pub name: &'static [u8],
    stored_name: &'static OnceLock<Option<Name>>,
}

impl Probe {
    pub fn of(tracer: &'static Tracer, class: Class, selector: Selector) -> Probe {
        let name = method_name(class, selector);
        let probes = &mut tables::lock().probes;
        probes.get(name.as_slice()).copied().unwrap_or_else(|| {
            let stored_name = Box::leak(Box::default());
            let probe = Probe { tracer, index: probes.len(), name: name.leak(), stored_name };
            *probes.entry(probe.name).or_insert(probe)
        })
    }

    /// Its name in the session; nothing if that is full.
    pub fn stored_name(&self) -> Option<Name> {
        // A fork cannot then find the cell half set.
        let _tables = tables::lock();
        *self.stored_name.get_or_init(|| self.tracer.session.arena.new_name(self.name))
    }
}
