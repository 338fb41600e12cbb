//! The pools that a thread leaves open. Base 1.28 and 1.31 end them once they have forgotten the
//! thread, and so take an inner one for another thread's, and free it twice. Here the inner ones
//! are ended first, which leaves Base only the outermost.

use crate::abi::{Class, Id, Object, Text};
use crate::compat::original::Original;
use crate::dispatch::send;
use crate::root::{Methods, methods};
use crate::selector::Selector;

static ORIGINAL: Original = Original::new();

static ADAPTER: Methods = methods! {
    fn c"_endThread:"(class, thread: Id) {
        while thread.and_then(end_inner_pool).is_some() {}
        // SAFETY: the method takes a thread and returns nothing.
        unsafe { ORIGINAL.call(class, (thread,)) }
    }
};

fn variable(object: Object, name: &'static std::ffi::CStr) -> Option<*mut Id> {
    let ivar = object.class().find_ivar(Text::new(name))?;
    Some(object.as_ptr::<Id>().wrapping_byte_add(ivar.offset))
}

/// Nothing if the thread has one pool or none.
fn end_inner_pool(thread: Object) -> Option<()> {
    // The struct begins with the thread's current pool.
    let current = variable(thread, c"_autorelease_vars")?;
    // SAFETY: each variable holds a pool or nil, and no other thread uses those of one that has
    // ended. The two methods take and return nothing.
    unsafe {
        let pool = (*current)?;
        let parent = (*variable(pool, c"_parent")?)?;
        let child = variable(parent, c"_child")?;
        send::<()>(pool, Selector::named(c"emptyPool"), ());
        (*child, *current) = (None, Some(parent));
        send::<()>(pool, Selector::named(c"_reallyDealloc"), ());
    }
    Some(())
}

pub fn adapt(pools: Class) {
    ORIGINAL.replace_own(pools.metaclass(), ADAPTER[0].name, ADAPTER[0].imp());
}
