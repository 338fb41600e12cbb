//! Locking and waiting between processes, any of which may die at any moment.

use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{io, ptr, thread};

/// A mutex that its owner's death releases.
#[repr(C)]
pub struct Robust(UnsafeCell<libc::pthread_mutex_t>);

// SAFETY: it is used only through the pthread functions.
unsafe impl Sync for Robust {}

pub struct Held<'a>(&'a Robust);

impl Robust {
    /// # Safety
    /// No thread of any process may be using the mutex.
    pub unsafe fn initialize(&self) -> io::Result<()> {
        let mut attributes = MaybeUninit::uninit();
        let attributes = attributes.as_mut_ptr();
        // SAFETY: the first call fills in the attributes, and nothing is using the mutex yet.
        let status = unsafe {
            libc::pthread_mutexattr_init(attributes);
            libc::pthread_mutexattr_setpshared(attributes, libc::PTHREAD_PROCESS_SHARED);
            libc::pthread_mutexattr_setrobust(attributes, libc::PTHREAD_MUTEX_ROBUST);
            libc::pthread_mutex_init(self.0.get(), attributes)
        };
        if status == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(status)) }
    }

    pub fn lock(&self) -> Option<Held<'_>> {
        // SAFETY: the mutex was initialized before the session was shared.
        self.taken(unsafe { libc::pthread_mutex_lock(self.0.get()) })
    }

    pub fn try_lock(&self) -> Option<Held<'_>> {
        // SAFETY: the mutex was initialized before the session was shared.
        self.taken(unsafe { libc::pthread_mutex_trylock(self.0.get()) })
    }

    fn taken(&self, status: i32) -> Option<Held<'_>> {
        // SAFETY: with that status, this thread owns the mutex.
        let repair = || unsafe { libc::pthread_mutex_consistent(self.0.get()) } == 0;
        (status == 0 || status == libc::EOWNERDEAD && repair()).then(|| Held(self))
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        // SAFETY: this thread owns the mutex.
        unsafe { libc::pthread_mutex_unlock(self.0.0.get()) };
    }
}

/// Wakes those who wait for a condition. It is 1 while anyone may be asleep.
#[repr(C, align(64))]
pub struct Bell(AtomicU32);

impl Bell {
    /// Waits for a ring or the timeout, and gives the condition, which must use `SeqCst`.
    pub fn wait(&self, timeout: Duration, condition: impl Fn() -> bool) -> bool {
        // The other side often answers sooner than a sleep and a wake would take.
        for _ in 0..20 {
            if condition() {
                return true;
            }
            thread::yield_now();
        }
        self.0.store(1, SeqCst);
        if !condition() {
            let timeout = libc::timespec {
                tv_sec: timeout.as_secs() as _,
                tv_nsec: timeout.subsec_nanos().into(),
            };
            self.futex(libc::FUTEX_WAIT, 1, &timeout);
        }
        condition()
    }

    pub fn ring(&self) {
        if self.0.load(SeqCst) != 0 && self.0.swap(0, SeqCst) != 0 {
            self.futex(libc::FUTEX_WAKE, i32::MAX, ptr::null());
        }
    }

    fn futex(&self, operation: i32, value: i32, timeout: *const libc::timespec) {
        // SAFETY: the word is borrowed from `self`, and the kernel only reads the timeout.
        unsafe { libc::syscall(libc::SYS_futex, self.0.as_ptr(), operation, value, timeout) };
    }
}
