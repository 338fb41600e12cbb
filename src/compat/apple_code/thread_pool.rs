//! An outermost autorelease pool for each thread that Base did not start, such as libdispatch's.
//!
//! With no pool, Base as GCC builds it logs each autoreleased object and leaks it. Apple's runtime
//! keeps the object until the thread ends. Base empties the pools that a thread leaves open, so
//! one that is never popped does the same.

use std::sync::OnceLock;

use crate::abi::{Bool, Imp, Text};
use crate::dispatch::{self, Arguments, find_method};
use crate::memory::pool;
use crate::model::registry;
use crate::root::{Methods, methods};
use crate::selector::Selector;

static ORIGINAL: OnceLock<(Imp, Selector)> = OnceLock::new();

static ADAPTER: Methods = methods! {
    fn c"_createThreadForCurrentPthread"(class) -> Bool {
        let &(imp, selector) = ORIGINAL.wait();
        // SAFETY: the method takes no arguments and returns a `BOOL`.
        let is_new: Bool = unsafe { ().call(imp, class, selector) };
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
    let adapter = &ADAPTER[0];
    let name = Selector::intern_static(Text::new(adapter.name));
    let threads = registry::find(Text::new(c"NSThread"));
    if let Some(method) = threads.and_then(|class| find_method(class.metaclass(), name)) {
        ORIGINAL.get_or_init(|| (dispatch::set_imp(method, adapter.imp()), method.selector()));
    }
}
