//! How many objects have died at each address.
//!
//! A hooked call does not retain its receiver, which would put off `dealloc`. It reads this number
//! as it begins, and a handler that finds another knows that the receiver has gone. So a death
//! looks for no calls, and writes only beside those of its neighbours in memory.
//!
//! Only the deaths that some hook may ask about are counted. The numbers are in leaves, each for
//! one region of the address space, which are listed in a hash table and never freed.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize};

use crate::abi::Object;
use crate::sys::pages::{self, Contents};

pub const REGION_BITS: u32 = 22;

/// The bits of an address that pick its number in a leaf. The others pick the leaf, so an object
/// that is not aligned to 16 never shares a number with its neighbour.
pub const PLACE_MASK: usize = (1 << REGION_BITS) - 16;

pub const LIST_COUNT: usize = 1024;

#[repr(C)]
pub struct Leaf {
    /// What its addresses have outside [`PLACE_MASK`]; zero until the leaf is given a region.
    pub key: AtomicUsize,
    pub next: AtomicPtr<Leaf>,
    pub deaths: [AtomicU32; 1 << (REGION_BITS - 4)],
}

pub static LISTS: [AtomicPtr<Leaf>; LIST_COUNT] =
    [const { AtomicPtr::new(std::ptr::null_mut()) }; _];

/// It is never zero: the place's own bits are all set in it.
#[inline]
fn key_of(object: Object) -> usize {
    object.address() | PLACE_MASK
}

#[inline]
fn list_of(object: Object) -> &'static AtomicPtr<Leaf> {
    &LISTS[(object.address() >> REGION_BITS) % LIST_COUNT]
}

impl Leaf {
    #[inline]
    fn deaths_of(&self, object: Object) -> &AtomicU32 {
        &self.deaths[(object.address() & PLACE_MASK) / 16]
    }
}

#[inline]
fn find(object: Object) -> Option<&'static AtomicU32> {
    let mut link = list_of(object);
    loop {
        // SAFETY: a link is null or a leaf, which is never unmapped.
        let leaf = unsafe { link.load(Acquire).as_ref() }?;
        if leaf.key.load(Relaxed) == key_of(object) {
            return Some(leaf.deaths_of(object));
        }
        link = &leaf.next;
    }
}

#[cold]
fn add(object: Object) -> &'static AtomicU32 {
    let (mut link, key) = (list_of(object), key_of(object));
    loop {
        // SAFETY: the pages have room for a leaf, and zeros are one.
        let leaf = unsafe { &*pages::map_once(link, size_of::<Leaf>(), Contents::Numbers) };
        if leaf.key.compare_exchange(0, key, Relaxed, Relaxed).is_ok()
            || leaf.key.load(Relaxed) == key
        {
            return leaf.deaths_of(object);
        }
        link = &leaf.next;
    }
}

/// Does not read the object.
#[inline]
pub fn deaths_at(object: Object) -> u32 {
    find(object).map_or(0, |deaths| deaths.load(Acquire))
}

/// Comes before the object's memory is freed, so no other thread is counting at its address.
#[inline]
pub(super) fn count_death(object: Object) {
    let deaths = find(object).unwrap_or_else(|| add(object));
    deaths.store(deaths.load(Relaxed).wrapping_add(1), Release);
}
