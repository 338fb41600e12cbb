//! Finds an object's side data: through its header, or if it has none in a sharded table by
//! address. Neither way reads the object.

use std::hash::BuildHasher;
use std::ptr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::header::{Allocation, Header};
use super::side_data::SideData;
use crate::abi::Object;
use crate::sys::{HASHER, Lock, Map};

#[repr(align(128))]
struct Shard {
    /// Lets the objects of a Foundation come and go with no lock while nothing is attached.
    is_occupied: AtomicBool,
    entries: Lock<Map<Object, Box<SideData>>>,
}

static SHARDS: [Shard; 64] = [const {
    Shard { is_occupied: AtomicBool::new(false), entries: Lock::new(Map::with_hasher(HASHER)) }
}; 64];

static IS_USED: AtomicBool = AtomicBool::new(false);

/// Whether any object with no header has ever had side data, or been watched. In most programs
/// none has.
#[inline]
pub fn is_used() -> bool {
    IS_USED.load(Relaxed)
}

/// From here on the runtime hears of each death of a Foundation's object.
pub(super) fn begin_use() {
    if !is_used() {
        IS_USED.store(true, Relaxed);
    }
}

fn shard(object: Object) -> &'static Shard {
    // The maps use the hash's lowest and highest bits.
    &SHARDS[(HASHER.hash_one(object) >> 32) as usize % SHARDS.len()]
}

#[inline(never)]
fn find(object: Object) -> Option<&'static SideData> {
    let shard = Some(shard(object)).filter(|shard| shard.is_occupied.load(Relaxed))?;
    // SAFETY: the data stays in its box for as long as its object lives.
    shard.entries.lock().get(&object).map(|data| unsafe { &*ptr::from_ref(&**data) })
}

#[inline(never)]
fn find_or_add(object: Object) -> &'static SideData {
    let shard = shard(object);
    let mut entries = shard.entries.lock();
    shard.is_occupied.store(true, Relaxed);
    begin_use();
    // SAFETY: the data stays in its box for as long as its object lives.
    unsafe { &*ptr::from_ref(&**entries.entry(object).or_insert_with(SideData::new)) }
}

impl SideData {
    #[inline]
    pub fn find(object: Object) -> Option<&'static SideData> {
        match Header::of(object) {
            Some(header) => header.side_data.get(),
            None => find(object),
        }
    }

    /// Finds it with no call and no lock, and so only for an ordinary object of ours.
    #[inline(always)]
    pub fn in_header(object: Object) -> Option<&'static SideData> {
        Allocation::ordinary(object)?.header().side_data.get()
    }

    #[inline]
    pub fn find_or_add(object: Object) -> &'static SideData {
        match Header::of(object) {
            Some(header) => header.side_data.get_or_init(SideData::new),
            None => find_or_add(object),
        }
    }

    /// # Safety
    /// The object must be dying, and no reference to its side data may be used again.
    pub(super) unsafe fn take(object: Object) -> Option<Box<SideData>> {
        if let Some(header) = Header::of(object) {
            // SAFETY: no other thread may use a dying object.
            return unsafe { header.side_data.take() };
        }
        let shard = shard(object);
        let mut entries = shard.entries.lock();
        let data = entries.remove(&object);
        shard.is_occupied.store(!entries.is_empty(), Relaxed);
        data
    }
}
