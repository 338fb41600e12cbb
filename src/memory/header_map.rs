//! Which addresses are objects that the runtime allocated, and so have a header in front.
//!
//! Programs bring objects in memory of their own, so the bytes before an object cannot be read to
//! find out. The map has one byte for every 32 bytes of address space. No two of our objects start
//! within those, since all are aligned to 16 and each takes at least 24. So a byte belongs to one
//! object at a time, and is written with no atomic exchange. It holds the low bits of the object's
//! address, which tells the object from a pointer into it and from a tagged value.
//!
//! An object that GCC's Base allocated has a byte too, which says that it has no header. Only the
//! search for instances looks for those.
//!
//! The bytes are in leaves that are mapped on first use and never unmapped. Only the pages that are
//! written take memory.

use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU8};

use crate::abi::Object;
use crate::sys::KeptErrno;

/// Linux gives a process no higher address unless it asks for one, and `malloc` does not.
pub const ADDRESS_BITS: u32 = 48;
pub const LEAF_SPAN_BITS: u32 = 28;
pub const GRANULE_BITS: u32 = 5;

pub const PRESENT: u8 = 0x80;
/// Flipped for an over-aligned object. The addresses in one granule all agree in this bit.
const OVER_ALIGNED: u8 = 1 << GRANULE_BITS;

type Leaf = [AtomicU8; 1 << (LEAF_SPAN_BITS - GRANULE_BITS)];

#[repr(align(4096))]
pub struct Root([AtomicPtr<Leaf>; 1 << (ADDRESS_BITS - LEAF_SPAN_BITS)]);

pub static ROOT: Root = Root([const { AtomicPtr::new(ptr::null_mut()) }; _]);

/// Where an object's allocation starts.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// At the header.
    Ordinary = 0,
    /// Further back, since the object is aligned to more than `malloc` gives.
    OverAligned = OVER_ALIGNED,
    /// Wherever a Foundation put it. The byte is not zero, and lacks `PRESENT`.
    Foreign = PRESENT | 1,
}

/// The byte that stands for one address.
#[derive(Clone, Copy)]
pub struct MapByte {
    byte: &'static AtomicU8,
    address: usize,
}

#[inline]
fn root_slot(address: usize) -> &'static AtomicPtr<Leaf> {
    &ROOT.0[(address >> LEAF_SPAN_BITS) % ROOT.0.len()]
}

impl MapByte {
    /// Gives nothing if the runtime has never allocated an object near that address.
    #[inline]
    pub fn find(object: Object) -> Option<MapByte> {
        let address = object.address();
        // SAFETY: a slot holds null or a leaf, which is never unmapped.
        let leaf = unsafe { root_slot(address).load(Acquire).as_ref() }?;
        Some(MapByte { byte: &leaf[(address >> GRANULE_BITS) % leaf.len()], address })
    }

    /// Gives nothing if there is no memory for a leaf.
    #[cold]
    pub fn map(object: Object) -> Option<MapByte> {
        map_leaf(root_slot(object.address()));
        MapByte::find(object)
    }

    #[inline]
    fn value(self, placement: Placement) -> u8 {
        (self.address as u8 | PRESENT) ^ placement as u8
    }

    #[inline]
    pub fn is(self, placement: Placement) -> bool {
        self.byte.load(Relaxed) == self.value(placement)
    }

    /// If it gives one, what was written to the object before `set` can be read.
    pub fn placement(self) -> Option<Placement> {
        let value = self.byte.load(Acquire);
        let all = [Placement::Ordinary, Placement::OverAligned, Placement::Foreign];
        all.into_iter().find(|&placement| self.value(placement) == value)
    }

    #[inline]
    pub fn set(self, placement: Placement) {
        self.byte.store(self.value(placement), Release);
    }

    #[inline]
    pub fn clear(self) {
        self.byte.store(0, Relaxed);
    }
}

/// Gives the address of each object in the map. It may have been freed by then.
pub fn for_each_object(mut visit: impl FnMut(Object)) {
    static BLANK: [u8; 4096] = [0; _];
    for (leaf_index, slot) in ROOT.0.iter().enumerate() {
        // SAFETY: a slot holds null or a leaf, which is never unmapped.
        let Some(leaf) = (unsafe { slot.load(Acquire).as_ref() }) else { continue };
        for (page_index, page) in leaf.chunks_exact(BLANK.len()).enumerate() {
            // SAFETY: both have that many bytes. One that changes meanwhile may be read either way.
            if unsafe { libc::memcmp(page.as_ptr().cast(), BLANK.as_ptr().cast(), page.len()) } == 0
            {
                continue;
            }
            let first = leaf_index * leaf.len() + page_index * page.len();
            for (granule, byte) in (first..).zip(page) {
                let value = usize::from(byte.load(Relaxed));
                let address = granule << GRANULE_BITS | value & 16;
                // SAFETY: the address was an object's, and a census checks it before it is followed.
                let object =
                    unsafe { Object::from_ptr(ptr::with_exposed_provenance::<u8>(address)) };
                if let Some(object) = object.filter(|_| value != 0) {
                    visit(object);
                }
            }
        }
    }
}

#[cold]
fn map_leaf(slot: &AtomicPtr<Leaf>) {
    let _errno = KeptErrno::new();
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    let (size, writable) = (size_of::<Leaf>(), libc::PROT_READ | libc::PROT_WRITE);
    // SAFETY: the mapping is new, and is unmapped only if no other thread has seen it. The advice
    // changes no contents.
    unsafe {
        let leaf = libc::mmap(ptr::null_mut(), size, writable, flags, -1, 0);
        if leaf == libc::MAP_FAILED {
            return;
        }
        // A huge page would spend 2 MiB on the first byte that is written.
        libc::madvise(
            (&raw const ROOT).cast_mut().cast(),
            size_of::<Root>(),
            libc::MADV_NOHUGEPAGE,
        );
        libc::madvise(leaf, size, libc::MADV_NOHUGEPAGE);
        if slot.compare_exchange(ptr::null_mut(), leaf.cast(), AcqRel, Acquire).is_err() {
            libc::munmap(leaf, size);
        }
    }
}
