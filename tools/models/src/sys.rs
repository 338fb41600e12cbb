//! The real hazard pointers, locks and events, over modelled threads, fences and futexes.

#[path = "../../../src/sys/futex.rs"]
pub mod futex;
#[path = "../../../src/sys/hazard.rs"]
pub mod hazard;
#[path = "../../../src/sys/lock.rs"]
mod lock;
#[path = "../../../src/sys/spin_lock.rs"]
mod spin_lock;

use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

pub use lock::Lock;
use loom::sync::{Condvar, Mutex};
pub use spin_lock::SpinLock;

type Hasher = BuildHasherDefault<DefaultHasher>;
pub type Map<K, V> = std::collections::HashMap<K, V, Hasher>;
pub type Set<T> = std::collections::BTreeSet<T>;
pub const HASHER: Hasher = Hasher::new();
pub type Result<T> = std::result::Result<T, ()>;

mod fence {
    pub fn light() {
        std::sync::atomic::fence(super::SeqCst);
    }
    pub use light as heavy;
}

pub struct KeptErrno;

impl KeptErrno {
    pub fn new() -> KeptErrno {
        KeptErrno
    }
}

mod pages {
    pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

mod syscall {
    pub use std::thread::sleep;
}

pub mod tsan {
    pub fn acquire<T>(_: &T) {}
    pub use acquire as release;
}

/// The real gate has a fence, which would hide a missing ordering in the code inside it.
pub mod fork {
    pub struct Gate;

    impl Gate {
        pub fn enter() -> Gate {
            Gate
        }
    }
}

#[derive(Default)]
pub struct Thread {
    /// One for a lasting read, and one for a brief one.
    hazards: hazard::Slots<2>,
}

#[derive(Default)]
struct Process {
    threads: [Thread; 3],
    started: std::cell::Cell<usize>,
    futex: (Mutex<()>, Condvar),
}

loom::lazy_static! {
    static ref PROCESS: Process = Process::default();
}

loom::thread_local! {
    static INDEX: usize = PROCESS.started.replace(PROCESS.started.get() + 1);
}

// SAFETY: other threads touch only its atomics.
unsafe impl Sync for Thread {}

impl PartialEq for Thread {
    fn eq(&self, other: &Thread) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Thread {
    pub fn current() -> &'static Thread {
        &PROCESS.threads[INDEX.with(|index| *index)]
    }

    fn slots(&self) -> impl Iterator<Item = &hazard::Slot> {
        self.hazards.used().iter()
    }

    fn all() -> impl Iterator<Item = &'static Thread> {
        PROCESS.threads.iter()
    }

    pub fn was_lost_in_fork(&self) -> bool {
        false
    }
}

pub fn wait(word: &AtomicU32, expected: u32) {
    let queue = PROCESS.futex.0.lock().unwrap();
    if word.load(SeqCst) == expected {
        drop(PROCESS.futex.1.wait(queue));
    }
}

pub fn wake_all(_: &AtomicU32) {
    let _queue = PROCESS.futex.0.lock().unwrap();
    PROCESS.futex.1.notify_all();
}
