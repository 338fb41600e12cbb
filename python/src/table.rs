//! A map in a `static`. No Python code and no message runs under its lock.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;

pub struct Table<K, V>(Mutex<HashMap<K, V, FixedState>>);

impl<K: Hash + Eq, V: Copy> Table<K, V> {
    pub const fn new() -> Self {
        Table(Mutex::new(HashMap::with_hasher(FixedState::with_seed(0))))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<K, V, FixedState>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.lock().get(key).copied()
    }

    pub fn set(&self, key: K, value: V) -> V {
        self.lock().insert(key, value);
        value
    }

    /// Gives the key's value, which is this one unless another thread came first.
    pub fn offer(&self, key: K, value: V) -> V {
        *self.lock().entry(key).or_insert(value)
    }
}
