//! The runtime lock, and cells that only its holder can open.

use std::cell::UnsafeCell;
use std::ffi::CStr;

use crate::abi::Text;
use crate::sys::hazard::{self, Retired};
use crate::sys::{Guard, HASHER, Lock, Set};

/// Guards the model, and itself holds the strings that the model shares.
static RUNTIME: Lock<Set<&CStr>> = Lock::new(Set::with_hasher(HASHER));

/// Proof of holding the runtime lock.
pub struct Locked {
    strings: Guard<'static, Set<&'static CStr>>,
    /// Declared last, so that it is dropped after the lock is released.
    retired: Reclaim,
}

struct Reclaim(Vec<Retired>);

impl Drop for Reclaim {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            hazard::reclaim(std::mem::take(&mut self.0));
        }
    }
}

pub fn lock() -> Locked {
    Locked { strings: RUNTIME.lock(), retired: Reclaim(Vec::new()) }
}

impl Locked {
    /// A copy that lives for ever, shared with every other of the same text. For type encodings,
    /// of which a program has few.
    pub fn intern_c_str(&mut self, text: &CStr) -> &'static CStr {
        self.strings.get(text).copied().unwrap_or_else(|| {
            let copy = &*Box::leak(Box::<CStr>::from(text));
            self.strings.insert(copy);
            copy
        })
    }

    pub fn intern(&mut self, text: &CStr) -> Text {
        Text::new(self.intern_c_str(text))
    }

    /// Reclaims a replaced version once the lock is released, since that may run callers' code.
    pub fn retire(&mut self, version: Option<Retired>) {
        self.retired.0.extend(version);
    }
}

#[repr(transparent)]
pub struct Guarded<T>(UnsafeCell<T>);

// SAFETY: only the holder of the runtime lock reaches the value.
unsafe impl<T: Send> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub const fn new(value: T) -> Self {
        Guarded(UnsafeCell::new(value))
    }

    pub fn open<'a>(&'a self, _: &'a mut Locked) -> &'a mut T {
        // SAFETY: there is one `Locked` at a time, and it stays borrowed.
        unsafe { &mut *self.0.get() }
    }
}
