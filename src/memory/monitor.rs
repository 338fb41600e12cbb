//! `@synchronized`: a recursive lock for each object.
//!
//! A thread lists the monitors that it holds. So it can leave one whose object has died meanwhile,
//! and it counts its own recursion with no atomic operation.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::{iter, mem, ptr};

use crate::abi::Object;
use crate::sys::{OnceBox, Result, Thread, refuse};

/// The program holds this lock for as long as it likes, so it is not one that a fork waits for.
type Monitor = Mutex<()>;

#[derive(Default)]
pub struct LazyMonitor(OnceBox<Monitor>);

struct HeldMonitor {
    object: Object,
    monitor: &'static Monitor,
    depth: usize,
    _guard: MutexGuard<'static, ()>,
    /// The monitor itself, if its object has died. Dropped after the guard.
    orphan: Option<Box<Monitor>>,
}

#[derive(Default)]
pub struct HeldMonitors(RefCell<Vec<HeldMonitor>>);

impl HeldMonitors {
    pub fn leave_all(&self) {
        self.0.take();
    }
}

impl Drop for LazyMonitor {
    /// A monitor that this thread holds is freed when it is left; one that another holds, never.
    fn drop(&mut self) {
        // SAFETY: the borrow is exclusive, and the box outlives any thread's hold on it, as below.
        let Some(monitor) = (unsafe { self.0.take() }) else { return };
        if !matches!(monitor.try_lock(), Err(TryLockError::WouldBlock)) {
            return;
        }
        let mut all = Thread::current().locals.monitors.0.borrow_mut();
        match all.iter_mut().find(|held| ptr::eq(held.monitor, &*monitor)) {
            Some(held) => held.orphan = Some(monitor),
            None => mem::forget(monitor),
        }
    }
}

/// Takes the lock of `object`, which `monitor` belongs to.
#[inline]
pub fn enter(object: Object, monitor: &'static LazyMonitor) {
    let monitor = monitor.0.get_or_init(Box::default);
    let mut all = Thread::current().locals.monitors.0.borrow_mut();
    if let Some(held) = all.iter_mut().rfind(|held| ptr::eq(held.monitor, monitor)) {
        held.depth += 1;
        return;
    }
    // Unlike `push`, this writes the entry in place: a copy would stall on the stores before it.
    all.extend(iter::once_with(|| {
        let guard = monitor.lock().unwrap_or_else(PoisonError::into_inner);
        HeldMonitor { object, monitor, depth: 1, _guard: guard, orphan: None }
    }));
}

/// Looks only at the object's address.
#[inline]
pub fn exit(object: Object) -> Result<()> {
    let mut all = Thread::current().locals.monitors.0.borrow_mut();
    if all.last().is_none_or(|held| held.object != object) {
        bring_to_top(&mut all, object)?;
    }
    let last = all.len() - 1;
    all[last].depth -= 1;
    if all[last].depth == 0 {
        all.truncate(last);
    }
    Ok(())
}

/// Monitors are nearly always left in the reverse order of entering them.
#[cold]
fn bring_to_top(all: &mut [HeldMonitor], object: Object) -> Result<()> {
    let Some(index) = all.iter().rposition(|held| held.object == object) else {
        refuse!("this thread is not synchronized on {:p}", { object });
    };
    all[index..].rotate_left(1);
    Ok(())
}
