//! One thread's hash table, which only grows. A signal handler may add to it in the middle of a
//! look-up, so no entry ever changes, and an outgrown array is never freed.

use std::cell::Cell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::compiler_fence;

use crate::signals::Blocked;

/// The first is an address, and is not zero.
type Key = (usize, usize);

#[derive(Clone, Default)]
struct Bucket<T: Copy> {
    key: (Cell<usize>, Cell<usize>),
    value: Cell<T>,
}

/// Their number is a power of two.
struct Buckets<T: Copy>(Box<[Bucket<T>]>);

impl<T: Copy + Default> Buckets<T> {
    fn new(count: usize) -> &'static Buckets<T> {
        Box::leak(Box::new(Buckets(vec![Bucket::default(); count].into())))
    }

    /// The key's bucket, or else the free one where it would go.
    #[inline(always)]
    fn search(&self, key: Key) -> Result<&Bucket<T>, &Bucket<T>> {
        let mut index = (key.0 ^ key.1.rotate_left(20)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 38;
        loop {
            let bucket = &self.0[index & (self.0.len() - 1)];
            let first = bucket.key.0.get();
            compiler_fence(SeqCst);
            if first == key.0 && bucket.key.1.get() == key.1 {
                return Ok(bucket);
            }
            if first == 0 {
                return Err(bucket);
            }
            index += 1;
        }
    }

    fn put(&self, key: Key, value: T) {
        let (Ok(bucket) | Err(bucket)) = self.search(key);
        bucket.key.0.set(key.0);
        bucket.key.1.set(key.1);
        bucket.value.set(value);
    }
}

pub struct Index<T: Copy + 'static> {
    buckets: Cell<&'static Buckets<T>>,
    count: Cell<usize>,
}

impl<T: Copy + Default> Index<T> {
    pub fn new() -> Index<T> {
        Index { buckets: Cell::new(Buckets::new(16)), count: Cell::new(0) }
    }

    /// `make` runs with signals blocked.
    #[inline(always)]
    pub fn get_or_add(&self, key: Key, make: impl FnOnce(&Blocked) -> T) -> T {
        match self.buckets.get().search(key) {
            Ok(bucket) => bucket.value.get(),
            Err(_) => self.add(key, make),
        }
    }

    #[cold]
    fn add(&self, key: Key, make: impl FnOnce(&Blocked) -> T) -> T {
        let (blocked, old) = (Blocked::new(), self.buckets.get());
        // A signal handler may have come first.
        if let Ok(bucket) = old.search(key) {
            return bucket.value.get();
        }
        let value = make(&blocked);
        self.count.update(|count| count + 1);
        // A small table is kept sparse, since a collision costs a mispredicted branch.
        let sparseness = if old.0.len() < 4096 { 4 } else { 2 };
        if sparseness * self.count.get() > old.0.len() {
            self.buckets.set(Buckets::new(2 * old.0.len()));
            for Bucket { key, value } in old.0.iter().filter(|bucket| bucket.key.0.get() != 0) {
                self.buckets.get().put((key.0.get(), key.1.get()), value.get());
            }
        }
        self.buckets.get().put(key, value);
        value
    }
}
