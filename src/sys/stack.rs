//! How much of the stack lies above an address.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

use super::Thread;

/// The bytes that can safely be read from `address`, which is in a live stack frame, upwards.
pub fn readable_stack_above(address: usize) -> usize {
    let known = &Thread::current().stack;
    let stack = known.take().unwrap_or_else(own_stack);
    // On a coroutine's or a signal's stack, only the rest of the smallest page is certain.
    let end = if stack.contains(&address) { stack.end } else { address.next_multiple_of(4096) };
    known.set(Some(stack));
    end - address
}

fn own_stack() -> Range<usize> {
    let (mut attributes, mut start, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the attributes are used only if the first call filled them in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    start.addr()..start.addr() + size
}
