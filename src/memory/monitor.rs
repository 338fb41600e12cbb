//! `@synchronized`: a recursive lock for each address. As on Apple's runtime the object is only a
//! key, so it may be a tagged value, or die while it is locked or waited for.
//!
//! An address belongs to a bucket. Nearly always it is the only one locked there, and taking the
//! lock is putting the address in the bucket's word. Otherwise the bucket is crowded, and has a
//! table with a monitor for each address that is locked. A thread counts its own recursion.

use std::cell::RefCell;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::abi::Object;
use crate::sys::futex::{RawLock, spin_for};
use crate::sys::{KeptErrno, Lock, Map, Result, Thread, refuse, stripe, tsan};

struct Monitor {
    lock: Arc<RawLock>,
    /// The threads that hold it or wait for it.
    users: usize,
}

#[repr(align(64))]
struct Bucket {
    /// `FREE`, the one address that is locked, or the bucket's own while it is crowded.
    word: AtomicUsize,
    crowd: Lock<Option<Map<usize, Monitor>>>,
}

const FREE: usize = 0;
const BUCKET_COUNT: usize = 512;

static BUCKETS: [Bucket; BUCKET_COUNT] =
    [const { Bucket { word: AtomicUsize::new(FREE), crowd: Lock::new(None) } }; BUCKET_COUNT];

impl Bucket {
    #[inline]
    fn of(address: usize) -> &'static Bucket {
        &BUCKETS[stripe::index_of::<BUCKET_COUNT>(address)]
    }

    fn crowded(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    #[inline]
    fn try_lock_alone(&self, address: usize) -> bool {
        self.word.compare_exchange(FREE, address, Acquire, Relaxed).is_ok()
    }

    #[inline]
    fn lock(&self, address: usize) {
        if !self.try_lock_alone(address) {
            self.lock_in_crowd(address);
        }
        tsan::acquire(self);
    }

    #[inline]
    fn unlock(&self, address: usize) {
        tsan::release(self);
        if self.word.compare_exchange(address, FREE, Release, Relaxed).is_err() {
            self.unlock_in_crowd(address);
        }
    }

    #[cold]
    fn lock_in_crowd(&self, address: usize) {
        // Most sections are short, and cost less to wait for than a crowd does to form.
        let mut is_locked = false;
        spin_for(0, || {
            let word = self.word.load(Relaxed);
            is_locked = word == FREE && self.try_lock_alone(address);
            is_locked || ![FREE, address].contains(&word)
        });
        if !is_locked {
            let _errno = KeptErrno::new();
            if let Some(awaited) = self.join_crowd(address, true) {
                awaited.lock();
            }
        }
    }

    fn try_lock(&self, address: usize) -> bool {
        let is_locked = self.try_lock_alone(address)
            || self.word.load(Relaxed) != address && self.join_crowd(address, false).is_none();
        if is_locked {
            tsan::acquire(self);
        }
        is_locked
    }

    /// Takes the lock, or gives it to be waited for.
    fn join_crowd(&self, address: usize, will_wait: bool) -> Option<Arc<RawLock>> {
        let mut crowd = self.crowd.lock();
        let monitors = crowd.get_or_insert_default();
        let alone = self.word.swap(self.crowded(), Acquire);
        if alone != FREE && alone != self.crowded() {
            monitors.insert(alone, Monitor { lock: Arc::new(RawLock::held()), users: 1 });
        }
        let monitor =
            monitors.entry(address).or_insert_with(|| Monitor { lock: Arc::default(), users: 0 });
        let is_locked = monitor.lock.try_lock();
        monitor.users += usize::from(is_locked || will_wait);
        (!is_locked).then(|| Arc::clone(&monitor.lock))
    }

    #[cold]
    fn unlock_in_crowd(&self, address: usize) {
        let mut crowd = self.crowd.lock();
        let monitors = crowd.as_mut().expect("a crowd stays while any of it is locked");
        let monitor = monitors.get_mut(&address).expect("a monitor stays while it is locked");
        monitor.users -= 1;
        if monitor.users > 0 {
            return monitor.lock.unlock();
        }
        monitors.remove(&address);
        if monitors.is_empty() {
            *crowd = None;
            self.word.store(FREE, Release);
        }
    }
}

/// How often a thread has entered each monitor that it holds, by address.
#[derive(Default)]
struct Depths {
    /// Searched from the end, since monitors are nearly always left in the reverse order.
    few: Vec<(usize, usize)>,
    more: Option<Map<usize, usize>>,
}

impl Depths {
    const FEW: usize = 8;

    #[inline]
    fn find(&mut self, address: usize) -> Option<&mut usize> {
        match self.few.iter_mut().rfind(|(held, _)| *held == address) {
            Some((_, depth)) => Some(depth),
            None => self.more.as_mut()?.get_mut(&address),
        }
    }

    #[inline]
    fn insert(&mut self, address: usize) {
        if self.few.len() < Self::FEW {
            self.few.push((address, 1));
        } else {
            self.insert_among_many(address);
        }
    }

    #[cold]
    fn insert_among_many(&mut self, address: usize) {
        self.more.get_or_insert_default().insert(address, 1);
    }

    #[inline]
    fn remove(&mut self, address: usize) {
        if self.few.pop_if(|(held, _)| *held == address).is_none() {
            self.remove_out_of_order(address);
        }
    }

    #[cold]
    fn remove_out_of_order(&mut self, address: usize) {
        self.few.retain(|&(held, _)| held != address);
        self.more.take_if(|more| more.remove(&address).is_some() && more.is_empty());
    }
}

#[derive(Default)]
pub struct HeldMonitors(RefCell<Depths>);

impl HeldMonitors {
    pub fn leave_all(&self) {
        let Depths { few, more } = self.0.take();
        let unlock = |(address, _)| Bucket::of(address).unlock(address);
        few.into_iter().for_each(unlock);
        if let Some(more) = more {
            more.into_iter().for_each(unlock);
        }
    }
}

#[inline]
pub fn enter(object: Object) {
    let address = object.address();
    let mut depths = Thread::current().locals.monitors.0.borrow_mut();
    if let Some(depth) = depths.find(address) {
        *depth += 1;
    } else {
        depths.insert(address);
        drop(depths);
        Bucket::of(address).lock(address);
    }
}

/// Fails if another thread holds the monitor.
pub fn try_enter(object: Object) -> bool {
    let address = object.address();
    let mut depths = Thread::current().locals.monitors.0.borrow_mut();
    if let Some(depth) = depths.find(address) {
        *depth += 1;
    } else if Bucket::of(address).try_lock(address) {
        depths.insert(address);
    } else {
        return false;
    }
    true
}

#[inline]
pub fn exit(object: Object) -> Result<()> {
    let address = object.address();
    let mut depths = Thread::current().locals.monitors.0.borrow_mut();
    let Some(depth) = depths.find(address) else {
        refuse!("this thread is not synchronized on {:p}", { object });
    };
    *depth -= 1;
    if *depth == 0 {
        depths.remove(address);
        drop(depths);
        Bucket::of(address).unlock(address);
    }
    Ok(())
}
