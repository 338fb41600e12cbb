//! Waiting that holds no lock, and so cannot hold up a fork.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// Something that threads wait for, and that may happen many times.
pub struct Event {
    signals: AtomicU32,
    sleepers: AtomicU32,
}

impl Event {
    pub const fn new() -> Event {
        Event { signals: AtomicU32::new(0), sleepers: AtomicU32::new(0) }
    }

    /// Sleeps until `done`, which is tested again after each signal.
    pub fn wait_until(&self, mut done: impl FnMut() -> bool) {
        self.sleepers.fetch_add(1, Ordering::SeqCst);
        loop {
            let signals = self.signals.load(Ordering::SeqCst);
            if done() {
                break;
            }
            atomic_wait::wait(&self.signals, signals);
        }
        self.sleepers.fetch_sub(1, Ordering::SeqCst);
    }

    pub fn signal(&self) {
        self.signals.fetch_add(1, Ordering::SeqCst);
        if self.sleepers.load(Ordering::SeqCst) > 0 {
            atomic_wait::wake_all(&self.signals);
        }
    }
}

/// Waits for something that another thread will finish within a few instructions. It spins, then
/// yields, then sleeps, so that a thread of lower priority gets to run too.
#[cold]
pub fn spin_until(mut done: impl FnMut() -> bool) {
    let mut attempts = 0u32;
    while !done() {
        match attempts {
            0..32 => std::hint::spin_loop(),
            32..64 => std::thread::yield_now(),
            _ => std::thread::sleep(Duration::from_micros(50)),
        }
        attempts = attempts.saturating_add(1);
    }
}
