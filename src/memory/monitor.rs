//! `@synchronized`: a recursive lock for each object.
//!
//! A thread lists the monitors that it holds, each with a share of it. So it can leave one whose
//! object has died meanwhile, and it counts its own recursion with no atomic operation.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::Extra;
use crate::abi::Object;
use crate::sys::fork::Gate;
use crate::sys::{Result, Thread, refuse};

/// The program holds this lock for as long as it likes, so it is not one that a fork waits for.
type Monitor = Mutex<()>;

#[derive(Default)]
pub struct LazyMonitor(OnceLock<Arc<Monitor>>);

struct Held {
    object: Object,
    depth: usize,
    /// Borrows from the field after it, and so is dropped first.
    _guard: MutexGuard<'static, ()>,
    monitor: Arc<Monitor>,
}

#[derive(Default)]
pub struct HeldMonitors(RefCell<Vec<Held>>);

impl HeldMonitors {
    pub fn leave_all(&self) {
        self.0.take();
    }
}

pub fn enter(object: Object) {
    let lazy = &Extra::of(object).monitor.0;
    let monitor = lazy.get().unwrap_or_else(|| {
        let _gate = Gate::enter();
        lazy.get_or_init(Arc::default)
    });
    let mut all = Thread::current().locals.monitors.0.borrow_mut();
    if let Some(held) = all.iter_mut().rfind(|held| Arc::ptr_eq(&held.monitor, monitor)) {
        held.depth += 1;
        return;
    }
    let monitor = Arc::clone(monitor);
    // SAFETY: the share that is kept beside the guard outlives it.
    let guard = unsafe { &*Arc::as_ptr(&monitor) }.lock().unwrap_or_else(PoisonError::into_inner);
    all.push(Held { object, depth: 1, _guard: guard, monitor });
}

/// Looks only at the object's address.
pub fn exit(object: Object) -> Result<()> {
    let mut all = Thread::current().locals.monitors.0.borrow_mut();
    let Some(index) = all.iter().rposition(|held| held.object == object) else {
        refuse!("this thread is not synchronized on {object:p}");
    };
    all[index].depth -= 1;
    if all[index].depth == 0 {
        all.swap_remove(index);
    }
    Ok(())
}
