//! What few objects need: weak references, associations, a monitor, hooks. It hangs off an object's
//! header, or for an object with none is kept in a sharded table by address. Either way it stays
//! where it is until the object dies.

use std::hash::BuildHasher;
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use super::association::Associations;
use super::count::Count;
use super::header::Header;
use super::monitor::LazyMonitor;
use super::weak::Referrers;
use crate::abi::{Class, Object};
use crate::seam;
use crate::sys::{HASHER, Lock, Map};

pub struct SideData {
    pub hooks: seam::ObjectHooks,
    /// Used only by an object with no header.
    pub(super) count: Count,
    pub(super) referrers: Lock<Referrers>,
    pub(super) associations: Lock<Associations>,
    pub(super) monitor: LazyMonitor,
}

#[repr(align(128))]
struct Shard {
    /// Lets the objects of a Foundation come and go with no lock while nothing is attached.
    is_occupied: AtomicBool,
    extras: Lock<Map<Object, Box<SideData>>>,
}

static SIDE_TABLE: [Shard; 64] = [const {
    Shard { is_occupied: AtomicBool::new(false), extras: Lock::new(Map::with_hasher(HASHER)) }
}; 64];

/// Most programs that have a Foundation attach nothing to its objects.
static IS_SIDE_TABLE_USED: AtomicBool = AtomicBool::new(false);

#[inline]
pub fn is_side_table_used() -> bool {
    IS_SIDE_TABLE_USED.load(Relaxed)
}

fn shard(object: Object) -> &'static Shard {
    // The maps use the hash's lowest and highest bits.
    &SIDE_TABLE[(HASHER.hash_one(object) >> 32) as usize % SIDE_TABLE.len()]
}

fn detach_lifetime(extra: &SideData) -> &'static SideData {
    // SAFETY: it stays in its box for as long as its object lives.
    unsafe { &*ptr::from_ref(extra) }
}

/// Looks only at the object's address.
pub fn in_side_table(object: Object) -> Option<&'static SideData> {
    let shard = Some(shard(object)).filter(|shard| shard.is_occupied.load(Relaxed))?;
    shard.extras.lock().get(&object).map(|extra| detach_lifetime(extra))
}

pub fn add_to_side_table(object: Object) -> &'static SideData {
    let shard = shard(object);
    let mut extras = shard.extras.lock();
    shard.is_occupied.store(true, Relaxed);
    if !is_side_table_used() {
        IS_SIDE_TABLE_USED.store(true, Relaxed);
    }
    detach_lifetime(extras.entry(object).or_insert_with(SideData::new))
}

/// Fills a slot that was empty, unless another thread just has. Gives what it then holds.
#[cold]
pub(super) fn install<T>(slot: &AtomicPtr<T>, new: Box<T>) -> *mut T {
    let new = Box::into_raw(new);
    let Err(winner) = slot.compare_exchange(ptr::null_mut(), new, AcqRel, Acquire) else {
        return new;
    };
    // SAFETY: nobody else has seen it.
    drop(unsafe { Box::from_raw(new) });
    winner
}

impl SideData {
    fn new() -> Box<SideData> {
        Box::new(SideData {
            hooks: seam::ObjectHooks::default(),
            count: Count::one(),
            referrers: Lock::default(),
            associations: Lock::default(),
            monitor: LazyMonitor::default(),
        })
    }

    #[inline]
    pub fn find(object: Object) -> Option<&'static SideData> {
        match Header::of(object) {
            // SAFETY: it lives as long as its object.
            Some(header) => unsafe { header.extra.load(Acquire).as_ref() },
            None => in_side_table(object),
        }
    }

    /// Finds it with no call, if the object is an ordinary instance of `class`.
    #[inline(always)]
    pub fn of_plain(object: Object, class: Class) -> Option<&'static SideData> {
        // SAFETY: it lives as long as its object.
        unsafe { Header::of_plain(object, class.flags())?.extra.load(Acquire).as_ref() }
    }

    #[inline]
    pub fn of(object: Object) -> &'static SideData {
        SideData::find(object).unwrap_or_else(|| SideData::attach(object))
    }

    #[cold]
    fn attach(object: Object) -> &'static SideData {
        let Some(header) = Header::of(object) else { return add_to_side_table(object) };
        // SAFETY: it lives as long as its object.
        unsafe { &*install(&header.extra, SideData::new()) }
    }

    /// Ends all that is attached to a dying object, in Apple's order, and frees the record.
    #[cold]
    pub(super) fn tear_down(object: Object) {
        let Some(extra) = SideData::find(object) else { return };
        extra.count.mark_dying();
        // The values' own deallocation may attach more.
        while super::association::remove_all_from(extra) {}
        if extra.hooks.was_ever_used() {
            seam::object_died(extra);
        }
        super::weak::clear_referrers(extra, object);

        let owned = match Header::of(object) {
            Some(header) => {
                // SAFETY: `attach` put a box there, and no other thread may use a dying object.
                Some(unsafe { Box::from_raw(header.extra.swap(ptr::null_mut(), Relaxed)) })
            }
            None => {
                let shard = shard(object);
                let mut extras = shard.extras.lock();
                let owned = extras.remove(&object);
                shard.is_occupied.store(!extras.is_empty(), Relaxed);
                owned
            }
        };
        drop(owned);
    }
}
