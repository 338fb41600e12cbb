//! The two words in front of an object that the runtime allocated, and the allocation itself.
//!
//! Other objects have none: classes, literals, a Foundation's objects, and those built in a
//! caller's memory. `header_map` records which do.

use std::ffi::c_void;

use super::count::Count;
use super::header_map::{MapByte, Placement};
use super::side_data::SideData;
use super::slab::{self, Place};
use crate::abi::Object;
use crate::sys::OnceBox;

#[repr(C)]
pub struct Header {
    pub(super) side_data: OnceBox<SideData>,
    pub(super) count: Count,
    /// Zero outside a slab. A library that takes the object for one of its own may keep a count or
    /// flags here, and slabs are off wherever one could.
    place: Place,
}

const SIZE: usize = size_of::<Header>();
const _: () = assert!(SIZE == 16);

/// The block of memory, from `malloc` or a slab, that holds a header and its object.
pub(super) struct Allocation {
    object: Object,
    byte: MapByte,
}

/// An over-aligned object has the start of its block in the word before its header.
fn start_slot(object: Object) -> *mut *mut c_void {
    object.as_ptr::<*mut c_void>().wrapping_byte_sub(SIZE).wrapping_sub(1)
}

/// The size of the object's block, if the runtime allocated it.
pub fn allocated_size(object: Object) -> Option<usize> {
    let allocation = Allocation::of(object)?;
    if allocation.byte.is(Placement::InSlab) {
        return Some(allocation.header().place.block_size());
    }
    let header = object.as_ptr::<c_void>().wrapping_byte_sub(SIZE);
    let is_ordinary = allocation.byte.is(Placement::Ordinary);
    // SAFETY: the block is from `malloc`, and starts at the header or where `create_aligned` recorded.
    Some(unsafe {
        libc::malloc_usable_size(if is_ordinary { header } else { start_slot(object).read() })
    })
}

impl Header {
    #[inline(always)]
    fn new(place: Place) -> Header {
        Header { side_data: OnceBox::default(), count: Count::one(), place }
    }

    /// Does not read the object, so any pointer may be asked about.
    #[inline(always)]
    pub fn of(object: Object) -> Option<&'static Header> {
        Allocation::of(object).map(|allocation| allocation.header())
    }

    #[inline(always)]
    pub fn has_side_data(&self) -> bool {
        self.side_data.get().is_some()
    }

    /// # Safety
    /// The runtime must have allocated the object.
    #[inline(always)]
    pub(super) unsafe fn of_unchecked(object: Object) -> &'static Header {
        // SAFETY: `Allocation::place` wrote a header there, which lives as long as the object.
        unsafe { &*object.as_ptr::<Header>().sub(1) }
    }
}

impl Allocation {
    #[inline(always)]
    pub fn of(object: Object) -> Option<Allocation> {
        Allocation::find(object, |byte| byte.starts_at_header() || byte.is(Placement::OverAligned))
    }

    /// For fast paths, which leave an over-aligned object to their slow path.
    #[inline(always)]
    pub fn ordinary(object: Object) -> Option<Allocation> {
        Allocation::find(object, MapByte::starts_at_header)
    }

    #[inline(always)]
    fn find(object: Object, is_wanted: impl Fn(MapByte) -> bool) -> Option<Allocation> {
        let byte = MapByte::find(object).filter(|&byte| is_wanted(byte))?;
        // SAFETY: the map has only addresses that are aligned to 16.
        unsafe { std::hint::assert_unchecked(!object.is_tagged()) };
        Some(Allocation { object, byte })
    }

    #[inline(always)]
    pub fn header(&self) -> &'static Header {
        // SAFETY: the map has recorded that the runtime allocated the object.
        unsafe { Header::of_unchecked(self.object) }
    }

    /// Uninitialized memory for an object of at least one word, with a header that counts one
    /// reference. It is not from `calloc`, which goes past glibc's per-thread cache.
    ///
    /// # Safety
    /// The caller must store a class in the first word before it uses the result as an object.
    #[inline(always)]
    pub unsafe fn create(size: usize) -> Option<Object> {
        let total = size.saturating_add(SIZE);
        // SAFETY: either block has room for the header and the object.
        unsafe {
            if slab::serves(total) {
                return Allocation::create_from_stock(size).or_else(|| {
                    slab::stock(total);
                    Allocation::create_from_stock(size)
                });
            }
            Allocation::place(libc::malloc(total), SIZE, Placement::Ordinary)
        }
    }

    /// Like `create`, but makes no call, and so needs a slab's block that this thread has in stock.
    ///
    /// # Safety
    /// The caller must store a class in the first word before it uses the result as an object.
    #[inline(always)]
    unsafe fn create_from_stock(size: usize) -> Option<Object> {
        let (start, place) = slab::allocate(size.checked_add(SIZE)?)?;
        // SAFETY: the block has room for the header and the object, and the map is ready for it.
        unsafe {
            start.cast::<Header>().write(Header::new(place));
            let object = Object::from_ptr(start.byte_add(SIZE)).unwrap_unchecked();
            MapByte::find(object).unwrap_unchecked().set(Placement::InSlab);
            Some(object)
        }
    }

    /// Like `create`, for an alignment of 32 or more.
    ///
    /// # Safety
    /// The caller must store a class in the first word before it uses the result as an object.
    #[cold]
    pub unsafe fn create_aligned(size: usize, alignment: usize) -> Option<Object> {
        // SAFETY: the object starts `alignment` bytes in, after room for its header and one word.
        unsafe {
            let start = libc::memalign(alignment, size.saturating_add(alignment));
            let object = Allocation::place(start, alignment, Placement::OverAligned)?;
            start_slot(object).write(start);
            Some(object)
        }
    }

    /// # Safety
    /// `start` must be null, or a new block from `malloc` with room for an object at `offset`.
    #[inline(always)]
    unsafe fn place(start: *mut c_void, offset: usize, placement: Placement) -> Option<Object> {
        #[cold]
        #[inline(never)]
        unsafe fn in_new_leaf(
            start: *mut c_void,
            object: Object,
            how: Placement,
        ) -> Option<Object> {
            let byte = MapByte::map(object).inspect(|byte| byte.set(how));
            if byte.is_none() {
                // SAFETY: nothing else has the block.
                unsafe { libc::free(start) };
            }
            byte.map(|_| object)
        }
        if start.is_null() {
            return None;
        }
        let header = Header::new(Place::default());
        // SAFETY: the header and the object lie inside the block, which nothing else has.
        unsafe {
            let object = Object::from_ptr(start.byte_add(offset)).unwrap_unchecked();
            object.as_ptr::<Header>().sub(1).write(header);
            let Some(byte) = MapByte::find(object) else {
                return in_new_leaf(start, object, placement);
            };
            byte.set(placement);
            Some(object)
        }
    }

    /// Forgets the object, whose memory someone else is about to free.
    pub fn disown(self) {
        self.byte.clear();
    }

    /// # Safety
    /// The object must have no side data, and must not be used again.
    #[inline(always)]
    pub unsafe fn free(self) {
        let header = self.object.as_ptr::<c_void>().wrapping_byte_sub(SIZE);
        let is_ordinary = self.byte.is(Placement::Ordinary);
        let is_in_slab = !is_ordinary && self.byte.is(Placement::InSlab);
        self.byte.clear();
        // SAFETY: the block starts at the header, or where `create_aligned` recorded.
        unsafe {
            if is_ordinary {
                libc::free(header);
            } else if is_in_slab {
                slab::free(header, self.header().place);
            } else {
                libc::free(start_slot(self.object).read());
            }
        }
    }
}
