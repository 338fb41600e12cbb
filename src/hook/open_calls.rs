//! The records of one thread's hooked calls.
//!
//! They are used as a stack: the stub takes the record that `next_free` names and moves that on,
//! and the end of a call moves it back. But `next_free` is only a hint, and each record says for
//! itself whether it is free. So coroutines may finish in any order and on any thread, and a signal
//! handler may make a call at any point. Only the thread itself takes one, with no lock and no
//! `malloc`.
//!
//! The records are in chunks, each twice the size of the last. Zeros are a record that is not free,
//! which ends each chunk and the part of it that has been used.

use std::mem::offset_of;
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use super::call::{Call, Spare};
use super::site::Site;
use crate::arch::{Exit, Frame};
use crate::sys::hazard::Slot;
use crate::sys::pages::{self, Contents};
use crate::sys::{self, Thread};

/// The records in the first chunk, which alone have hazard slots.
const FIRST: usize = 64;

/// A thread that has had more calls open gives their memory back.
const RESTING_CHUNKS: usize = 8;

pub struct OpenCalls {
    /// The address of a record's link.
    pub(super) next_free: AtomicUsize,
    /// How many records have been made.
    made: AtomicUsize,
    chunks: [AtomicPtr<Call>; 32],
}

impl Default for OpenCalls {
    fn default() -> OpenCalls {
        static NOT_FREE: [usize; offset_of!(Call, is_free) / 8 + 1] = [0; _];
        let next_free =
            AtomicUsize::new(NOT_FREE.as_ptr().expose_provenance() + offset_of!(Call, link));
        OpenCalls { next_free, made: AtomicUsize::new(0), chunks: Default::default() }
    }
}

/// The chunk of a record, and its place there.
fn place_of(index: usize) -> (usize, usize) {
    let chunk = (index / FIRST + 1).ilog2() as usize;
    (chunk, index - first_in(chunk))
}

fn first_in(chunk: usize) -> usize {
    (FIRST << chunk) - FIRST
}

/// Where a chunk's spare rooms start, after its records and their end; and its size.
fn layout_of(chunk: usize) -> (usize, usize) {
    let count = FIRST << chunk;
    let spares = ((count + 1) * size_of::<Call>()).next_multiple_of(align_of::<Spare>());
    (spares, spares + count * size_of::<Spare>())
}

impl OpenCalls {
    /// For a record that has been made.
    fn get(&self, index: usize) -> &Call {
        let (chunk, place) = place_of(index);
        // SAFETY: a chunk is mapped before any of its records is counted, and is never unmapped.
        unsafe { &*self.chunks[chunk].load(Acquire).add(place) }
    }

    /// The index of the record that `next_free` names, which may be one past a chunk's last.
    fn hint(&self) -> usize {
        let address = self.next_free.load(Relaxed);
        let index_in = |(chunk, start): (usize, &AtomicPtr<Call>)| {
            let place = address.wrapping_sub(start.load(Relaxed).addr()) / size_of::<Call>();
            (place <= FIRST << chunk).then(|| first_in(chunk) + place)
        };
        let mapped = self.chunks.iter().take_while(|start| !start.load(Relaxed).is_null());
        mapped.enumerate().find_map(index_in).unwrap_or(0)
    }

    fn find_free(&'static self) -> &'static Call {
        let made = self.made.load(Relaxed);
        let hint = self.hint().min(made);
        let is_free = |&index: &usize| self.get(index).is_free.load(Acquire);
        // Only coroutines leave gaps, so those behind the hint are sought before a new chunk alone.
        let behind = if place_of(made).1 == 0 { 0..hint } else { 0..0 };
        match (hint..made).chain(behind).find(is_free) {
            Some(index) => self.get(index),
            None => self.make(),
        }
    }

    fn make(&'static self) -> &'static Call {
        loop {
            let index = self.made.load(Relaxed);
            let (chunk, place) = place_of(index);
            let (spares, size) = layout_of(chunk);
            let start = pages::map_once(&self.chunks[chunk], size, Contents::Pointers);
            // A signal handler may have made this one meanwhile.
            if self.made.compare_exchange(index, index + 1, AcqRel, Relaxed).is_err() {
                continue;
            }
            // SAFETY: the chunk has room for this record and for its spare room, and until now it
            // was not free.
            unsafe {
                let spare = start.byte_add(spares).cast::<Spare>().add(place);
                start.add(place).write(Call::new(&self.next_free, spare, chunk == 0));
            }
            let call = self.get(index);
            call.is_free.store(true, Release);
            return call;
        }
    }

    /// The hazard slots that may be in use. Any thread may ask.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        (0..self.made.load(Acquire).min(FIRST)).map(|index| &self.get(index).slot)
    }

    /// Comes as a call ends whose record has no slot. The outermost of those gives back what a deep
    /// recursion has left.
    #[cold]
    pub(super) fn trim(&self, ending: &Call) {
        let (resting, made) = (first_in(RESTING_CHUNKS), self.made.load(Relaxed));
        if made <= resting || !ptr::eq(ending, self.get(FIRST)) {
            return;
        }
        pages::without_signals(|| {
            let made = self.made.load(Relaxed);
            if (resting..made).all(|index| self.get(index).is_free.load(Acquire)) {
                self.made.store(resting, Relaxed);
                for chunk in RESTING_CHUNKS..=place_of(made - 1).0 {
                    // SAFETY: its records are all free, and only this thread could take one.
                    unsafe {
                        pages::clear(self.chunks[chunk].load(Relaxed).cast(), layout_of(chunk).1)
                    };
                }
            }
        });
    }

    /// Ends the calls that are still open on the stack of a thread that is ending.
    ///
    /// `longjmp` leaves such calls. So does glibc, when it cancels a thread that has called
    /// `pthread_cleanup_push` in C just before a hooked send: a frame that has no size looks to it
    /// like the caller's own.
    pub fn end_abandoned(&self) {
        let all = (0..self.made.load(Relaxed)).rev().map(|index| self.get(index));
        let mut open = all.filter(|call| !call.is_free.load(Acquire)).peekable();
        if open.peek().is_none() {
            return;
        }
        let (start, end) = sys::own_stack();
        for call in open.filter(|call| (start..end).contains(&call.callers_stack().addr())) {
            call.abandon();
            call.is_free.store(true, Relaxed);
        }
        if self.made.load(Relaxed) > FIRST {
            self.trim(self.get(FIRST));
        }
        self.next_free.store(self.get(0).link.as_ptr().expose_provenance(), Relaxed);
    }
}

/// Where a hooked call goes if its thread's next record is not free. It then begins again.
pub extern "C-unwind" fn find_free_record(_: &mut Frame, site: &'static Site) -> Exit {
    let calls = &Thread::current().locals.calls;
    calls.next_free.store(calls.find_free().link.as_ptr().expose_provenance(), Relaxed);
    Exit::dispatch(site.layer.entry())
}
