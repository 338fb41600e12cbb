//! Readers of a published value, such as a chain of hooks, against its removal.

use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{NonAtomic, spawn};
use crate::sys::hazard::{self, Announcement, Published};

/// Counts its drops, in a cell that readers read.
struct Version(Rc<NonAtomic>);

// SAFETY: loom checks each use of the cell, and its threads are coroutines.
unsafe impl Send for Version {}
// SAFETY: as above.
unsafe impl Sync for Version {}

impl Drop for Version {
    fn drop(&mut self) {
        self.0.set(self.0.get() + 1);
    }
}

static CURRENT: Published<Version> = Published::new();

fn read() {
    if let Some(version) = CURRENT.hold() {
        assert_eq!(version.0.get(), 0, "dropped while held");
    }
}

/// Nobody reclaims after the threads have finished, so one of them must have done it, once.
fn publish_and_remove(readers: usize) {
    let readers: Vec<_> = (0..readers).map(|_| spawn(read)).collect();
    let drops = Rc::new(NonAtomic::default());
    assert!(CURRENT.replace(Some(Version(Rc::clone(&drops)))).is_none());
    hazard::reclaim(Vec::from_iter(CURRENT.replace(None)));
    readers.into_iter().for_each(|finish| finish());
    assert_eq!(drops.get(), 1);
}

pub fn one_reader() {
    publish_and_remove(1);
}

pub fn two_readers() {
    publish_and_remove(2);
}

/// A reader with no slot to spare counts a reference.
pub fn counting_reader() {
    static OUTER: Published<u8> = Published::new();
    let drops = Rc::new(NonAtomic::default());
    assert!(OUTER.replace(Some(0)).is_none());
    assert!(CURRENT.replace(Some(Version(Rc::clone(&drops)))).is_none());
    let reader = spawn(|| {
        let _outer = OUTER.hold();
        read();
    });
    hazard::reclaim(Vec::from_iter(CURRENT.replace(None)));
    reader();
    assert_eq!(drops.get(), 1);
}

/// As a class is taken out of the table of names, and then freed.
pub fn waiting_for_readers() {
    static IS_LISTED: AtomicBool = AtomicBool::new(true);
    let record = Rc::new(NonAtomic::default());
    let read = Rc::clone(&record);
    let reader = spawn(move || {
        let _reading = Announcement::new(&IS_LISTED);
        IS_LISTED.load(Relaxed).then(|| assert_eq!(read.get(), 0));
    });
    IS_LISTED.store(false, Relaxed);
    hazard::wait_for_readers(&IS_LISTED);
    record.set(1);
    reader();
}
