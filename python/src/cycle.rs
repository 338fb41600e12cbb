//! Ends an object that Python's collector has found to be garbage, while all that it uses is whole.
//!
//! The object dies only as the collector clears its cycle. By then its attributes may be gone, and
//! a function that has been cleared would crash if it were called.

use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::gil::UnderGil;
use crate::interpreter::{self, imported};
use crate::object::{self, Estate, Proxy};
use crate::runtime::Id;

/// A hook on one object, which that object owns.
pub trait OwnHook: Send + Sync {
    fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError>;
    fn remove(&self, py: Python);
}

/// Lets the collector free a cycle through the handlers of a hook on the proxy's object.
pub fn own_hook(proxy: &Bound<Proxy>, hook: Weak<dyn OwnHook>) -> PyResult<()> {
    if let Some(sentinel) = object::sentinel(proxy)? {
        let mut hooks = sentinel.cast::<Sentinel>()?.get().hooks.get(proxy.py());
        hooks.retain(|it| it.strong_count() > 0);
        hooks.push(hook);
    }
    Ok(())
}

/// Only its object and the proxy refer to it, so the collector finalizes it just when those are
/// garbage. A proxy cannot do this job: it may die many times before its object does.
#[pyclass(subclass, frozen, module = "objrt._bridge")]
pub struct Sentinel {
    object: Id,
    has_died: Arc<AtomicBool>,
    hooks: UnderGil<Vec<Weak<dyn OwnHook>>>,
}

#[pymethods]
impl Sentinel {
    #[new]
    fn new(proxy: &Bound<Proxy>) -> PyResult<Sentinel> {
        let object = proxy.get().existing()?;
        // SAFETY: the proxy keeps its object alive.
        let has_died = unsafe { Estate::of(proxy.py(), object) }?.has_died.clone();
        Ok(Sentinel { object, has_died, hooks: UnderGil::default() })
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        // SAFETY: the collector has the GIL.
        let hooks = self.hooks.get(unsafe { Python::assume_attached() });
        hooks.iter().filter_map(Weak::upgrade).try_for_each(|it| it.traverse(&visit))
    }

    /// Runs the object's finalizers, and then removes its key paths' observers and its hooks.
    fn end_cycle(&self, py: Python) -> PyResult<()> {
        if self.has_died.load(Relaxed) || !interpreter::is_running() {
            return Ok(());
        }
        let Some(proxy) = object::listed(py, self.object) else { return Ok(()) };
        let mut outcome = Ok(());
        if proxy.get().has_finalizer() {
            outcome = imported!(py, "_finalizers", "finalize")
                .and_then(|finalize| interpreter::call(finalize, (&proxy,)).map(drop));
        }
        interpreter::call(imported!(py, "_unretained", "end_key_paths")?, (&proxy,))?;
        // SAFETY: the proxy keeps its object alive.
        let estate = unsafe { Estate::of(py, proxy.get().existing()?) }?;
        // Python finalizes it only once, so an object that is saved gets another for new hooks.
        let _spent = estate.sentinel.get(py).take();
        let hooks = mem::take(&mut *self.hooks.get(py));
        hooks.iter().filter_map(Weak::upgrade).for_each(|hook| hook.remove(py));
        outcome
    }
}

/// Gives the object a sentinel.
#[pyfunction]
pub fn watch_for_cycle(proxy: &Bound<Proxy>) -> PyResult<()> {
    object::sentinel(proxy).map(drop)
}

/// True only the first time for each object.
#[pyfunction]
pub fn begin_finalizing(proxy: &Bound<Proxy>) -> PyResult<bool> {
    // SAFETY: the proxy keeps its object alive.
    let estate = unsafe { Estate::of(proxy.py(), proxy.get().existing()?) }?;
    Ok(!estate.is_finalized.swap(true, Relaxed))
}
