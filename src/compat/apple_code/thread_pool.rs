//! An outermost autorelease pool for each thread but the main one, be it Base's or libdispatch's.
//!
//! With no pool, Base as GCC builds it logs each autoreleased object and leaks it. Apple's runtime
//! keeps the object until the thread ends. Base empties the pools that a thread leaves open, so
//! one that is never popped does the same.

use crate::abi::{Bool, Class, Text};
use crate::compat::original::Original;
use crate::memory::pool;
use crate::model::registry;
use crate::root::{Methods, methods};

/// The IMPs that `ADAPTERS` took the place of, in its order.
static ORIGINALS: [Original; 2] = [const { Original::new() }; _];

static ADAPTERS: Methods = methods! {
    fn c"_createThreadForCurrentPthread"(class) -> Bool {
        // SAFETY: the method takes no arguments and returns a `BOOL`.
        let is_new: Bool = unsafe { ORIGINALS[0].call(class, ()) };
        // Base meets the main thread while it is still initializing, too early to make a pool.
        if is_new != 0 && !is_main_thread() {
            pool::push();
        }
        is_new
    }
    fn c"main"(thread) {
        let pool = pool::push();
        // SAFETY: the method takes and returns nothing. The pool is this call's.
        unsafe {
            ORIGINALS[1].call::<()>(thread, ());
            pool::pop(pool);
        }
    }
};

pub fn is_main_thread() -> bool {
    // SAFETY: neither call takes an argument or can fail.
    unsafe { libc::syscall(libc::SYS_gettid) == libc::getpid().into() }
}

pub fn adapt() {
    let threads = registry::find(Text::new(c"NSThread"));
    ORIGINALS[0].replace(threads.map(Class::metaclass), &ADAPTERS[0]);
    ORIGINALS[1].replace(threads, &ADAPTERS[1]);
}
