//! How much of the stack lies above and below an address.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

use super::{KeptErrno, Thread};

/// The bytes that can safely be read from `address`, which is in a live stack frame, upwards.
#[inline]
pub fn readable_stack_above(address: usize) -> usize {
    // On a coroutine's or a signal's stack, only the rest of the smallest page is certain.
    own_stack_around(address).map_or(address.next_multiple_of(4096), |stack| stack.end) - address
}

/// Unknown on a coroutine's or a signal's stack.
pub fn stack_left_below(address: usize) -> Option<usize> {
    Some(address - own_stack_around(address)?.start)
}

#[inline]
fn own_stack_around(address: usize) -> Option<Range<usize>> {
    let known = &Thread::current().stack;
    let (start, end) = known.get().unwrap_or_else(own_stack);
    known.set(Some((start, end)));
    (start..end).contains(&address).then_some(start..end)
}

/// Where this thread's stack starts and ends.
#[cold]
pub fn own_stack() -> (usize, usize) {
    let _errno = KeptErrno::new();
    let (mut attributes, mut start, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the attributes are used only if the first call filled them in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    (start.addr(), start.addr() + size)
}
