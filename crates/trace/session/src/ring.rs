//! The queue of events, from all traced threads to the command.
//!
//! A writer moves `written` only past a whole event, so one that dies leaves nothing half done. A
//! writer that finds no room waits, so no event is dropped while the command lives.

use std::mem;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::time::Duration;

use crate::sync::{Bell, Robust};

const CAPACITY: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_millis(100);

#[repr(C)]
pub struct Ring {
    writing: Robust,
    /// The command holds this for as long as it lives.
    reader_alive: Robust,
    is_closed: AtomicBool,
    written: AtomicUsize,
    has_events: Bell,
    read: AtomicUsize,
    was_read: Bell,
    bytes: [AtomicU8; CAPACITY],
}

impl Ring {
    /// # Safety
    /// No other thread or process may have the ring yet.
    pub(crate) unsafe fn open(&self) -> std::io::Result<()> {
        // SAFETY: only the caller has the ring, so neither mutex is in use.
        unsafe {
            self.writing.initialize()?;
            self.reader_alive.initialize()?;
        }
        mem::forget(self.reader_alive.lock());
        Ok(())
    }

    /// Later events are dropped.
    pub fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.has_events.ring();
        self.was_read.ring();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(SeqCst)
    }

    pub fn has_reader(&self) -> bool {
        !self.is_closed() && self.reader_alive.try_lock().is_none()
    }

    /// After this, `write` waits only if many threads fill the ring at once.
    pub fn wait_for_room(&self) {
        self.wait_for_reader(self.written.load(Relaxed).saturating_sub(CAPACITY / 2));
    }

    /// Adds an encoded event, and gives where it ends. A signal handler that writes must not
    /// interrupt this.
    pub fn write(&self, event: &[u8]) -> usize {
        let Some(held) = self.writing.lock() else { return 0 };
        let start = self.written.load(Relaxed);
        let end = start + event.len();
        if !self.wait_for_reader(end.saturating_sub(CAPACITY)) {
            return 0;
        }
        for (at, &byte) in (start..).zip(event) {
            self.bytes[at % CAPACITY].store(byte, Relaxed);
        }
        self.written.store(end, SeqCst);
        drop(held);
        // Otherwise the reader wakes on its timeout, and takes many events at once.
        if end.saturating_sub(self.read.load(Relaxed)) > CAPACITY / 4 {
            self.has_events.ring();
        }
        end
    }

    /// Returns once the reader has dealt with the event that ends there.
    pub fn wait_until_read(&self, end: usize) {
        self.has_events.ring();
        self.wait_for_reader(end);
    }

    fn wait_for_reader(&self, position: usize) -> bool {
        while !self
            .was_read
            .wait(PATIENCE, || self.read.load(SeqCst) >= position || self.is_closed())
        {
            if self.reader_alive.try_lock().is_some() {
                self.close();
            }
        }
        !self.is_closed()
    }

    /// Passes `consume` batches of whole events until the ring is closed and empty. It gets an
    /// empty batch whenever nothing has happened for a moment.
    pub fn read(&self, mut consume: impl FnMut(&[u8])) {
        let (mut start, mut batch) = (0, Vec::new());
        loop {
            let is_due = || self.written.load(SeqCst) != start || self.is_closed();
            self.has_events.wait(PATIENCE, is_due);
            let is_last = self.is_closed();
            let end = self.written.load(SeqCst).clamp(start, start + CAPACITY);
            batch.clear();
            batch.extend((start..end).map(|at| self.bytes[at % CAPACITY].load(Relaxed)));
            consume(&batch);
            start = end;
            self.read.store(end, SeqCst);
            self.was_read.ring();
            if is_last {
                return;
            }
        }
    }
}
