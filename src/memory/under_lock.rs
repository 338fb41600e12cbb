//! Marks the sections in which the program's code runs under one of the runtime's locks, so that
//! hooks which cover whatever is sent can stay out of them. Every such section has a mark.

use std::cell::Cell;

use crate::sys::Thread;

/// How many such sections a thread is in.
#[derive(Default)]
pub struct LockedSections(Cell<u32>);

/// The thread is in such a section while this lives.
pub struct UnderLock(&'static LockedSections);

impl UnderLock {
    #[inline]
    pub fn begin() -> UnderLock {
        let sections = &Thread::current().locals.locked_sections;
        sections.0.update(|count| count + 1);
        UnderLock(sections)
    }

    #[inline(always)]
    pub fn is_now() -> bool {
        Thread::existing().is_some_and(|thread| thread.locals.locked_sections.0.get() > 0)
    }
}

impl Drop for UnderLock {
    #[inline]
    fn drop(&mut self) {
        self.0.0.update(|count| count - 1);
    }
}
