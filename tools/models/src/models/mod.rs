//! The scenarios. Beyond their assertions, loom fails one on a data race, a use of freed memory
//! or a deadlock.

mod cache;
mod hazard;
pub mod initialize;
mod weak;

use loom::cell::Cell;

macro_rules! named {
    ($($module:ident::$model:ident),+ $(,)?) => {
        &[$((concat!(stringify!($module), "::", stringify!($model)), $module::$model)),+]
    };
}

pub const ALL: &[(&str, fn())] = named![
    cache::first_filling,
    cache::publishing_the_mask,
    cache::growing,
    cache::invalidating,
    hazard::one_reader,
    hazard::two_readers,
    hazard::counting_reader,
    hazard::waiting_for_readers,
    initialize::racing,
    initialize::subclass_inside_superclass,
    weak::loading,
    weak::destroying,
    weak::destroying_first,
    weak::copying,
    weak::moving,
    weak::loading_movable,
    weak::copying_movable,
    weak::copying_as_a_foundation_loads,
];

/// The program's own data, which is not atomic.
pub type NonAtomic = Cell<usize>;

/// Starts a thread that loom may run at any point from here on.
fn spawn<T: 'static>(work: impl FnOnce() -> T + 'static) -> impl FnOnce() -> T {
    // The first use of a thread record must not count as synchronization between the threads.
    crate::sys::Thread::current();
    let thread = std::thread::spawn(work);
    || thread.join().expect("the thread has finished")
}
