//! One run of a model: which loom object stands for each address, and which memory is live.

use std::alloc::Layout;
use std::cell::RefCell;
use std::rc::Rc;

use loom::cell::UnsafeCell;
use loom::sync::Mutex;
use loom::sync::atomic::AtomicU64;

/// The objects are made before any thread starts, since loom counts making one as a plain write.
struct Pool<T> {
    objects: Vec<Rc<T>>,
    addresses: Vec<usize>,
}

impl<T: Default> Pool<T> {
    fn new(size: usize) -> Self {
        Pool { objects: (0..size).map(|_| Rc::default()).collect(), addresses: Vec::new() }
    }

    fn at(&mut self, address: usize) -> Rc<T> {
        let index =
            self.addresses.iter().position(|&known| known == address).unwrap_or_else(|| {
                self.addresses.push(address);
                self.addresses.len() - 1
            });
        Rc::clone(self.objects.get(index).expect("the model needs a larger pool"))
    }
}

/// Allocating and freeing are writes to `is_live`, and each use of the memory is a read. So loom
/// reports a use that is not ordered between the two.
struct Allocation {
    start: *mut u8,
    layout: Layout,
    is_live: UnsafeCell<bool>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: `alloc` allocated it so, and its execution has ended.
        unsafe { std::alloc::dealloc(self.start, self.layout) }
    }
}

struct Execution {
    atomics: Pool<AtomicU64>,
    mutexes: Pool<Mutex<()>>,
    allocations: Vec<Allocation>,
}

thread_local! {
    // Loom's threads are coroutines of one real thread.
    static CURRENT: RefCell<Option<Execution>> = const { RefCell::new(None) };
}

fn current<T>(work: impl FnOnce(&mut Execution) -> T) -> T {
    CURRENT.with_borrow_mut(|execution| work(execution.as_mut().expect("a model is running")))
}

/// Runs `model` under every schedule that loom's settings allow. Gives their number.
pub fn explore(model: fn()) -> usize {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    loom::model::Builder::new().check(move || {
        RUNS.fetch_add(1, Relaxed);
        let (atomics, mutexes) = (Pool::new(64), Pool::new(4));
        CURRENT.set(Some(Execution { atomics, mutexes, allocations: Vec::new() }));
        model();
    });
    RUNS.swap(0, Relaxed)
}

impl Execution {
    fn allocation(&self, address: usize) -> Option<&Allocation> {
        self.allocations.iter().find(|it| address.wrapping_sub(it.start.addr()) < it.layout.size())
    }

    fn touch(&mut self, address: usize) -> &mut Self {
        if let Some(allocation) = self.allocation(address) {
            // SAFETY: loom checks the access.
            assert!(allocation.is_live.with(|is_live| unsafe { *is_live }), "use after free");
        }
        self
    }
}

pub fn atomic_at(address: usize) -> Rc<AtomicU64> {
    current(|execution| execution.touch(address).atomics.at(address))
}

pub fn mutex_at(address: usize) -> Rc<Mutex<()>> {
    current(|execution| execution.touch(address).mutexes.at(address))
}

/// # Safety
/// As for the standard function.
pub unsafe fn alloc(layout: Layout) -> *mut u8 {
    // SAFETY: the caller's promise.
    let start = unsafe { std::alloc::alloc(layout) };
    let allocation = Allocation { start, layout, is_live: UnsafeCell::new(true) };
    current(|execution| execution.allocations.push(allocation));
    start
}

/// The memory is kept until the execution ends, so that no address is used twice.
///
/// # Safety
/// As for the standard function.
pub unsafe fn dealloc(start: *mut u8, layout: Layout) {
    current(|execution| {
        let allocation = execution.allocation(start.addr()).expect("it was allocated");
        assert_eq!(allocation.layout, layout);
        // SAFETY: loom checks the access.
        assert!(allocation.is_live.with_mut(|it| unsafe { it.replace(false) }), "freed twice");
    });
}
