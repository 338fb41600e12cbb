//! Finds an object's side data: through its header, or if it has none in a sharded table by
//! address. Neither way reads the object.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use super::header::Header;
use super::side_data::SideData;
use crate::abi::Object;
use crate::sys::{HASHER, Lock, Map, read_mostly, stripe};

#[repr(align(128))]
struct Shard {
    entries: Lock<Map<Object, Box<SideData>>>,
}

static SHARDS: [Shard; 64] = [const { Shard { entries: Lock::new(Map::with_hasher(HASHER)) } }; 64];

const BUCKETS: usize = 1 << 20;

/// How many entries have an address in each bucket, which lies within one shard. This lets the
/// objects of GCC's Base come and go with no lock while others have something attached. A number
/// that has reached its limit stays there.
static OCCUPANCY: [AtomicU8; BUCKETS] = [const { AtomicU8::new(0) }; BUCKETS];

read_mostly! {
    static IS_USED: AtomicBool = AtomicBool::new(false);
}

/// Whether any object with no header has ever had side data, or been watched. In most programs
/// none has.
#[inline]
pub fn is_used() -> bool {
    IS_USED.load(Relaxed)
}

/// From here on the runtime hears of each death of an object that GCC's Base made.
pub(super) fn begin_use() {
    if !is_used() {
        IS_USED.store(true, Relaxed);
    }
}

/// Neighbours in memory have neighbouring buckets, so a walk over the heap stays in the cache. The
/// high bits are mixed in, since each thread's heap starts at a round address.
#[inline]
fn bucket(object: Object) -> usize {
    let granule = object.address() >> 5;
    (granule + stripe::index_of::<BUCKETS>(granule / BUCKETS)) % BUCKETS
}

fn shard(object: Object) -> &'static Shard {
    &SHARDS[stripe::index_of::<64>(bucket(object))]
}

/// The lock of the object's shard must be held, so no other thread changes the number.
fn change_occupancy(object: Object, change: i8) {
    let occupancy = &OCCUPANCY[bucket(object)];
    let old = occupancy.load(Relaxed);
    if old != u8::MAX {
        occupancy.store(old.wrapping_add_signed(change), Relaxed);
    }
}

/// False if the object has no entry. Takes no lock.
#[inline]
fn may_have(object: Object) -> bool {
    OCCUPANCY[bucket(object)].load(Relaxed) != 0
}

#[inline(never)]
fn search(object: &Object) -> Option<&SideData> {
    // SAFETY: the data stays in its box for as long as its object lives.
    shard(*object).entries.lock().get(object).map(|data| unsafe { &*ptr::from_ref(&**data) })
}

#[inline(never)]
fn search_or_add(object: &Object) -> &SideData {
    let mut entries = shard(*object).entries.lock();
    begin_use();
    let add = || {
        change_occupancy(*object, 1);
        SideData::new()
    };
    // SAFETY: the data stays in its box for as long as its object lives.
    unsafe { &*ptr::from_ref(&**entries.entry(*object).or_insert_with(add)) }
}

#[inline(never)]
fn remove(object: Object) -> Option<Box<SideData>> {
    let mut entries = shard(object).entries.lock();
    let removed = entries.remove(&object)?;
    change_occupancy(object, -1);
    Some(removed)
}

impl SideData {
    /// The result borrows the handle, since it ends with the object.
    #[inline]
    pub fn find(object: &Object) -> Option<&SideData> {
        match Header::of(object) {
            Some(header) => header.side_data.get(),
            None if may_have(*object) => search(object),
            None => None,
        }
    }

    #[inline]
    pub fn find_or_add(object: &Object) -> &SideData {
        match Header::of(object) {
            Some(header) => header.side_data.get_or_init(SideData::new),
            None => search_or_add(object),
        }
    }

    /// # Safety
    /// The object must be dying, and no reference to its side data may be used again.
    #[inline]
    pub(super) unsafe fn take(object: Object) -> Option<Box<SideData>> {
        match Header::of(&object) {
            // SAFETY: no other thread may use a dying object.
            Some(header) => unsafe { header.side_data.take() },
            None => remove(object),
        }
    }
}
