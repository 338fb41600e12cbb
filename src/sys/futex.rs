//! Waiting that holds no lock, and so cannot hold up a fork. It leaves `errno` alone, and is not a
//! cancellation point.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use super::{KeptErrno, syscall};

/// Sleeps if `word` still has this value. May wake for no reason.
pub fn wait(word: &AtomicU32, value: u32) {
    let _errno = KeptErrno::new();
    atomic_wait::wait(word, value);
}

/// A lock that the program holds for as long as it likes. Unlike std's it has no guard, so it can
/// be taken in one call and left in another, or be made on behalf of its holder.
#[derive(Default)]
pub struct RawLock(AtomicU32);

impl RawLock {
    const FREE: u32 = 0;
    const HELD: u32 = 1;
    const AWAITED: u32 = 2;

    pub fn held() -> RawLock {
        RawLock(AtomicU32::new(Self::HELD))
    }

    pub fn try_lock(&self) -> bool {
        self.0
            .compare_exchange(Self::FREE, Self::HELD, Ordering::Acquire, Ordering::Relaxed)
            .is_ok()
    }

    pub fn lock(&self) {
        if !self.try_lock() {
            while self.0.swap(Self::AWAITED, Ordering::Acquire) != Self::FREE {
                wait(&self.0, Self::AWAITED);
            }
        }
    }

    pub fn unlock(&self) {
        if self.0.swap(Self::FREE, Ordering::Release) == Self::AWAITED {
            atomic_wait::wake_one(&self.0);
        }
    }
}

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
            wait(&self.signals, signals);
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

/// Waits for something that another thread will finish within a few instructions.
#[cold]
#[inline(never)]
pub fn spin_until(done: impl FnMut() -> bool) {
    spin_for(u64::MAX, done);
}

/// Spins, then yields, then sleeps, so that a thread of lower priority gets to run too. Gives false
/// after that many `naps`, of about 0.1 ms each: unlike a clock, they stop while the process does.
#[cold]
pub fn spin_for(naps: u64, mut done: impl FnMut() -> bool) -> bool {
    let mut attempts = 0;
    while !done() {
        match attempts {
            0..32 => std::hint::spin_loop(),
            32..64 => std::thread::yield_now(),
            _ if attempts - 64 < naps => syscall::sleep(Duration::from_micros(50)),
            _ => return false,
        }
        attempts += 1;
    }
    true
}
