//! Lets one thread look at the objects in the header map while others free them.
//!
//! A thread that ends an object's life takes it out of the map, and only then asks whether a census
//! is under way. A census announces itself, and only then reads the map. The fence between the two
//! is the census's to pay for. So either the census does not see the object, or the other thread
//! comes for the lock under which the census looks at it.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::header_map::{MapByte, Placement};
use crate::abi::Object;
use crate::sys::{Guard, Lock, fence, read_mostly};

read_mostly! {
    static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
}

/// An object that is being sent messages, which cannot be done under the lock.
struct Entry {
    object: Object,
    /// The address of its memory, if that has been left for the census to free.
    block: Option<usize>,
}

static KEPT: Lock<Vec<Entry>> = Lock::new(Vec::new());

/// For a thread that has just taken an object out of the map.
#[inline]
fn is_under_way() -> bool {
    fence::light();
    UNDER_WAY.load(Acquire) != 0
}

/// For a thread that has just taken an object out of the map. No census looks at it after this.
#[inline]
pub(super) fn wait_for_looks() {
    #[cold]
    #[inline(never)]
    extern "C" fn wait() {
        drop(KEPT.lock());
    }
    if is_under_way() {
        wait();
    }
}

/// # Safety
/// The block must be from `malloc`, and hold the object, which has just been taken out of the map.
#[inline]
pub(super) unsafe fn free(object: Object, block: *mut c_void) {
    #[cold]
    #[inline(never)]
    unsafe extern "C" fn free_unless_kept(object: Object, block: *mut c_void) {
        if let Some(entry) = KEPT.lock().iter_mut().find(|entry| entry.object == object) {
            entry.block = Some(block.expose_provenance());
            return;
        }
        // SAFETY: no census has the object, and none can find it.
        unsafe { libc::free(block) }
    }
    // SAFETY: the block is from `malloc`, and only a census could still use it.
    unsafe { if is_under_way() { free_unless_kept(object, block) } else { libc::free(block) } }
}

pub(super) struct Census(());

impl Census {
    pub fn begin() -> Census {
        UNDER_WAY.fetch_add(1, Relaxed);
        fence::heavy_for_any_thread();
        Census(())
    }

    /// Gives nothing if no object is at that address any more.
    pub fn look_at(&self, object: Object) -> Option<Look<'_>> {
        let entries = KEPT.lock();
        let placement = MapByte::find(object)?.placement()?;
        Some(Look { object, placement, entries })
    }
}

impl Drop for Census {
    fn drop(&mut self) {
        UNDER_WAY.fetch_sub(1, Release);
    }
}

/// The object's memory stays while this lives. It holds a leaf lock.
pub(super) struct Look<'a> {
    pub object: Object,
    pub placement: Placement,
    entries: Guard<'a, Vec<Entry>>,
}

impl Look<'_> {
    /// Lets go of the lock. If the runtime frees the object, its memory stays while the result lives.
    pub fn keep(mut self) -> Kept {
        self.entries.push(Entry { object: self.object, block: None });
        Kept(self.object)
    }
}

pub(super) struct Kept(Object);

impl Drop for Kept {
    fn drop(&mut self) {
        let mut entries = KEPT.lock();
        // The block is in the object's first entry, which is the last to go.
        let Some(index) = entries.iter().rposition(|entry| entry.object == self.0) else { return };
        if let Some(block) = entries.remove(index).block {
            // SAFETY: the block was left to be freed here.
            unsafe { libc::free(ptr::with_exposed_provenance_mut(block)) };
        }
    }
}
