//! Remembers which method an attribute's name led to, so that the next send skips the search.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;

use crate::gil::UnderGil;
use crate::message::Route;
use crate::method::Selector;
use crate::runtime::{Class, Method, objrt_onClassRegistered, objrt_onMethodAdded};

/// The addresses of the receiver's Python class and of the name, and the class at which a send to an
/// instance starts. Mirrors live for ever, and an entry's selector owns the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub mirror: usize,
    pub name: usize,
    pub class: Option<Class>,
}

struct Entry {
    key: Key,
    epoch: usize,
    selector: Py<Selector>,
    route: &'static Route,
}

const SIZE: usize = 1024;

static ENTRIES: UnderGil<[Option<Entry>; SIZE]> = UnderGil::new([const { None }; SIZE]);
/// Moves on whenever a search might find something else.
static EPOCH: AtomicUsize = AtomicUsize::new(0);

impl Key {
    fn index(self) -> usize {
        let mixed = self.mirror ^ self.name.rotate_left(17) ^ usize::from(self.class.is_some());
        mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - SIZE.ilog2())
    }
}

pub fn epoch() -> usize {
    EPOCH.load(Relaxed)
}

#[pyfunction]
pub fn forget_methods() {
    EPOCH.fetch_add(1, Relaxed);
}

pub fn watch_runtime() {
    extern "C-unwind" fn method_added(_: Option<Class>, _: Option<Method>, _: *mut c_void) {
        forget_methods();
    }
    // It may have the address of one that was disposed of.
    extern "C-unwind" fn class_registered(_: Option<Class>, _: *mut c_void) {
        forget_methods();
    }
    // SAFETY: the callbacks use no context, and Python never unloads a module.
    unsafe {
        objrt_onMethodAdded(Some(method_added), ptr::null_mut());
        objrt_onClassRegistered(Some(class_registered), ptr::null_mut());
    }
}

#[inline(always)]
pub fn find(py: Python<'_>, key: Key) -> Option<(Bound<'_, Selector>, &'static Route)> {
    let entries = ENTRIES.get(py);
    let entry = entries[key.index()].as_ref().filter(|it| it.key == key && it.epoch == epoch())?;
    Some((entry.selector.bind(py).clone(), entry.route))
}

/// `epoch` is that from before the search.
pub fn add(key: Key, epoch: usize, selector: &Bound<Selector>, route: &'static Route) {
    if selector.get().name.as_ptr().addr() == key.name {
        let entry = Entry { key, epoch, selector: selector.clone().unbind(), route };
        let _evicted = ENTRIES.get(selector.py())[key.index()].replace(entry);
    }
}
