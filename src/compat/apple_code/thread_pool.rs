//! An outermost autorelease pool for each thread that Base did not start, such as libdispatch's.
//!
//! With no pool, Base as GCC builds it logs each autoreleased object and leaks it. Apple's runtime
//! keeps the object until the thread ends. Base empties the pools that a thread leaves open, so
//! one that is never popped does the same.

use crate::abi::{Bool, Class, Text};
use crate::compat::original::Original;
use crate::memory::pool;
use crate::model::registry;
use crate::root::{Methods, methods};

static ORIGINAL: Original = Original::new();

static ADAPTER: Methods = methods! {
    fn c"_createThreadForCurrentPthread"(class) -> Bool {
        // SAFETY: the method takes no arguments and returns a `BOOL`.
        let is_new: Bool = unsafe { ORIGINAL.call(class, ()) };
        // Base meets the main thread while it is still initializing, too early to make a pool.
        if is_new != 0 && !is_main_thread() {
            pool::push();
        }
        is_new
    }
};

fn is_main_thread() -> bool {
    // SAFETY: neither call takes an argument or can fail.
    unsafe { libc::syscall(libc::SYS_gettid) == libc::getpid().into() }
}

pub fn adapt() {
    ORIGINAL.replace(registry::find(Text::new(c"NSThread")).map(Class::metaclass), &ADAPTER[0]);
}
