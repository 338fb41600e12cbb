//! Has the main run loop drain libdispatch's main queue, where Base was built without libdispatch,
//! as Debian's is. A block that is sent to that queue would never run.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use super::thread_pool::is_main_thread;
use crate::abi::{Bool, Id, Object, Text};
use crate::compat::original::Original;
use crate::dispatch::send;
use crate::factory;
use crate::loader::symbols;
use crate::memory::pool;
use crate::model::registry;
use crate::root::{Methods, add_methods, methods};
use crate::selector::Selector;

type GetDescriptor = unsafe extern "C" fn() -> c_int;
type Drain = unsafe extern "C-unwind" fn(*mut c_void);

/// Base's `ET_RDESC`.
const READABLE: usize = 0;

static ORIGINAL: Original = Original::new();

/// Set once the run loop watches the queue.
static DRAIN: OnceLock<Drain> = OnceLock::new();

static ADAPTER: Methods = methods! {
    fn c"runMode:beforeDate:"(this, mode: Id, limit: Id) -> Bool {
        if DRAIN.get().is_none() && is_main_thread() {
            watch_queue(this);
        }
        // SAFETY: the method takes two objects and returns a `BOOL`.
        unsafe { ORIGINAL.call(this, (mode, limit)) }
    }
};

/// The watcher is the class of run loops.
static WATCHER: Methods = methods! {
    fn c"receivedEvent:type:extra:forMode:"(_, descriptor: usize, _: c_int, _: usize, _: Id) {
        // SAFETY: the descriptor is libdispatch's, an eventfd that never blocks. This is the main
        // thread, and the function ignores its argument.
        unsafe {
            libc::eventfd_read(descriptor as c_int, &mut 0);
            DRAIN.wait()(ptr::null_mut());
        }
    }
};

/// Nothing if the process has no libdispatch yet.
fn watch_queue(run_loop: Object) -> Option<()> {
    // SAFETY: libdispatch exports both for CoreFoundation, with these types.
    let (descriptor, drain) = unsafe {
        let get = symbols::exported("_dispatch_get_main_queue_handle_4CF");
        let get = mem::transmute::<*mut c_void, Option<GetDescriptor>>(get)?;
        let drain = symbols::exported("_dispatch_main_queue_callback_4CF");
        (get() as usize, mem::transmute::<*mut c_void, Option<Drain>>(drain)?)
    };
    DRAIN.get_or_init(|| drain);
    let watcher = Object::from(run_loop.class().visible());
    let add = Selector::named(c"addEvent:type:watcher:forMode:");
    // SAFETY: the method takes a descriptor, its kind and two objects. The pool is this call's.
    unsafe {
        let pool = pool::push();
        let mode = factory::string(c"NSDefaultRunLoopMode");
        send::<()>(run_loop, add, (descriptor, READABLE, watcher, mode));
        pool::pop(pool);
    }
    Some(())
}

pub fn adapt() {
    if registry::find(Text::new(c"GSMainQueueDrainer")).is_none()
        && let Some(run_loops) = registry::find(Text::new(c"NSRunLoop"))
    {
        add_methods(run_loops.metaclass(), &[WATCHER]);
        ORIGINAL.replace(Some(run_loops), &ADAPTER[0]);
    }
}
